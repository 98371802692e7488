"""Which neural model serves a pair of languages."""

from pathlib import Path

from consumers.translation.languages import LanguagePair, is_same_language
from consumers.translation.neural import TranslationModel
from kg.errors import InputError
from kg.model.names import primary_language
from kg.progress import Progress
from kg.workspace import Workspace

GRU_FILE = "gru.safetensors"


def gru_folder(workspace: Workspace, pair: LanguagePair) -> Path:
    """Not among what is derived, since the text that a model was trained on may be gone."""
    return workspace.path / "translators" / f"{pair.source}_{pair.target}"


def chosen(workspace: Workspace, pair: LanguagePair) -> str:
    """The settings' model for the pair, else the one trained here, else the settings' for any pair, else opus-mt."""
    named = workspace.settings.translation.models
    trained = {file.parent.name.replace("_", ">"): str(file.parent) for file in _gru_files(workspace)}
    for models in (named, trained):
        fitting = [key for key in models if ">" in key and all(map(is_same_language, key.split(">"), pair))]
        if fitting:
            return _located(models[min(fitting, key=lambda key: key != ">".join(pair))], workspace)
    if "*" in named:
        return _located(named["*"], workspace)
    return "Helsinki-NLP/opus-mt-{}-{}".format(*map(primary_language, pair))


def version_of(name: str) -> int:
    """It changes when the model is trained again."""
    file = Path(name) / GRU_FILE
    return file.stat().st_mtime_ns if file.exists() else 0


def load(name: str, pair: LanguagePair, progress: Progress) -> TranslationModel:
    """It imports torch, which takes seconds."""
    if not version_of(name):
        from consumers.translation.pretrained import PretrainedModel

        return PretrainedModel(name, pair, progress)
    from consumers.translation.gru_model import GruModel

    model = GruModel.load(Path(name))
    if not all(map(is_same_language, model.pair, pair)):
        raise InputError(f"The model {name} translates {model.pair}, and not {pair}.")
    return model


def _gru_files(workspace: Workspace) -> list[Path]:
    return sorted(workspace.path.glob(f"translators/*_*/{GRU_FILE}"))


def _located(name: str, workspace: Workspace) -> str:
    """A folder in the settings is relative to the workspace."""
    folder = workspace.path / Path(name).expanduser()
    return str(folder) if folder.is_dir() else name
