"""Operations, and the planner that turns them into axioms."""
