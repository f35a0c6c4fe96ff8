"""The commands with a small encoder. tests/models checks what it computes."""

import numpy as np
import pyarrow.parquet as pq
import pytest

from tests.command import leanwatt, leanwatt_json
from tests.data.tables import save
from tests.modelling.samples import table
from tests.models.encoder import tiny


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    tiny.save_model(folder)
    return folder


def test_embeddings_keep_their_rows_in_both_forms(encoder):
    save("t.csv", "id,text\n1,cold soup\n2,\n3,a kind waiter\n4,cold soup\n")
    result = leanwatt_json("embed", "t.csv", "--model", encoder, "--out", "e.npy")
    matrix = np.load("e.npy")
    assert matrix.shape == (result["rows"], result["dimensions"]) == (4, 78)
    assert np.isnan(matrix).all(axis=1).tolist() == [False, True, False, False]
    assert np.allclose(matrix[0], matrix[3])
    assert not np.allclose(matrix[0], matrix[2])
    leanwatt("embed", "t.csv", "--model", encoder, "--out", "e.parquet")
    written = pq.read_table("e.parquet").to_pandas()
    assert list(written.columns[:3]) == ["id", "text", "embedding_1"]
    np.testing.assert_array_equal(written.iloc[:, 2:].to_numpy(np.float32), matrix)


def test_an_encoder_is_tuned_with_pbt_and_saved(encoder):
    search = [
        "--algorithm",
        "pbt",
        "--population",
        2,
        "--trials",
        3,
        "--max-epochs",
        2,
        "--out",
        "best",
    ]
    study = leanwatt_json("tune", "--model", encoder, "--data", table(count=45), *search)
    assert "failed" not in [trial["state"] for trial in study["trials"]]
    assert set(study["best"]["params"]) == {"lr", "batch_size", "dropout", "l2"}
    assert tiny.probabilities("best", ["cold soup"]).shape == (1, 3)
