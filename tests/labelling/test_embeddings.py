"""The quick model's embeddings are made once."""

from pathlib import Path

from tests.labelling.rig import Person, sample, write_table
from tests.models.encoder import tiny


def kept():
    return {file: file.read_bytes() for file in Path(".leanwatt/embeddings").glob("*/*")}


def test_embeddings_are_kept_for_their_encoder_and_damage_is_mended(serve):
    def sit(labels=0):
        server = serve(model=["--model", "encoder"])
        Person(server).label(truth, labels)
        quick = server.overview(lambda seen: not seen["learning"] and seen["quick_model"])
        server.stop()
        return quick["quick_model"]

    truth = sample(150)
    write_table(truth)
    tiny.save_model(Path("encoder"))
    sit(labels=60)
    first, files = sit(), kept()
    times = {file: file.stat().st_mtime_ns for file in files}
    assert files and all(file.parent.stat().st_mode & 0o77 == 0 for file in files)
    assert sit() == first
    assert {file: file.stat().st_mtime_ns for file in kept()} == times

    for file, content in files.items():
        file.write_bytes(content[::-1])
    assert sit() == first
    tiny.save_model(Path("encoder"), "distilbert")
    sit()
    assert len({file.parent for file in kept()}) == 2
