import pickle

from kg.errors import FileError


def test_an_error_about_a_file_crosses_to_another_process():
    assert str(pickle.loads(pickle.dumps(FileError("a.obo", "it is cut off.", 7)))) == "a.obo, line 7: it is cut off."
