"""`leanwatt predict` and `leanwatt embed` with encoders, against transformers."""

import json
import os
import struct

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from tests.command import leanwatt
from tests.models.encoder import tiny
from tests.models.tokenizer.samples import from_hub


def predict(model, table, *options, **env):
    env = os.environ | {"OMP_NUM_THREADS": "1"} | env
    leanwatt("predict", model, table, "--out", "p.parquet", "--probabilities", *options, env=env)
    return pd.read_parquet("p.parquet").filter(like="probability_").to_numpy()


def embed(model, table, *options):
    leanwatt("embed", table, "--model", model, "--out", "e.npy", *options)
    return np.load("e.npy")


@pytest.mark.parametrize("model_type", tiny.FAMILIES)
def test_predictions_match_transformers(model_type, tmp_path):
    tiny.save_model("model", model_type)
    table, expected = tiny.table(tmp_path), tiny.probabilities("model")
    np.testing.assert_allclose(predict("model", table, "--full-precision"), expected, atol=1e-5)
    np.testing.assert_allclose(predict("model", table), expected, atol=0.04)


def test_a_prediction_depends_on_neither_the_other_texts_nor_the_threads(tmp_path):
    tiny.save_model("model")
    alone = predict("model", tiny.table(tmp_path, tiny.TEXTS[:2]), OMP_NUM_THREADS="2")
    among = predict("model", tiny.table(tmp_path, tiny.TEXTS * 30), OMP_NUM_THREADS="2")
    among = among.reshape(30, len(tiny.TEXTS), -1)
    np.testing.assert_allclose(among[:, :2], np.tile(alone, (30, 1, 1)), atol=1e-6)


def test_int8_holds_for_numbers_that_are_all_as_large_as_can_be(tmp_path):
    """Equal signs and sizes are the worst case for sums in 16 bits."""
    model = tiny.save_model("model")
    layer = model.bert.encoder.layer[-1]
    layer.intermediate.dense.weight.data.zero_()
    layer.intermediate.dense.bias.data.fill_(5)
    layer.output.dense.weight.data[:] = torch.randn(78, 1)
    model.save_pretrained("model")
    ours = predict("model", tiny.table(tmp_path))
    np.testing.assert_allclose(ours, tiny.probabilities("model"), atol=1e-3)


def test_int8_agrees_with_fp32_on_real_fine_tuned_weights(data, tmp_path):
    name = from_hub("distilbert/distilbert-base-uncased-finetuned-sst-2-english")
    texts = pd.read_csv(data / "text/goemotions.csv.gz", nrows=300).text
    table = tiny.table(tmp_path, texts)
    rounded, exact = predict(name, table), predict(name, table, "--full-precision")
    assert np.mean(rounded.argmax(1) == exact.argmax(1)) >= 0.99


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_weights_as_older_and_smaller_files_hold_them(dtype, tmp_path):
    tiny.save_model("model").to(dtype).save_pretrained("model")
    expected, file = tiny.probabilities("model"), tmp_path / "model/model.safetensors"
    early = {
        name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): weight.clone()
        for name, weight in load_file(file).items()
    }
    save_file(early, file)
    content = file.read_bytes()
    [length] = struct.unpack("<Q", content[:8])
    unaligned = content[8 : 8 + length] + b" " + content[8 + length :]
    file.write_bytes(struct.pack("<Q", length + 1) + unaligned)
    ours = predict("model", tiny.table(tmp_path), "--full-precision")
    np.testing.assert_allclose(ours, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model_type": "mpnet"}, "BERT, MiniLM, DistilBERT, RoBERTa and XLM-RoBERTa"),
        ({"hidden_act": "relu"}, 'hidden_act "relu", but only "gelu"'),
        ({"architectures": ["BertForTokenClassification"]}, "is not a classifier"),
        ({"problem_type": "multi_label_classification"}, "gives each text one class"),
        ({"num_hidden_layers": 4}, "has no tensor bert.encoder.layer.3"),
        ({"hidden_size": 81}, "has the shape"),
        ({"vocab_size": 10}, "its model knows 10"),
        ({"num_attention_heads": 0}, "must be from 1"),
        ({"num_attention_heads": "many"}, "is malformed"),
    ],
)
def test_a_model_that_cannot_be_used_is_refused_with_its_cause(changes, message, tmp_path):
    tiny.save_model("model")
    tiny.edit_json(tmp_path / "model/config.json", **changes)
    done = leanwatt("predict", "model", tiny.table(tmp_path), "--out", "p.csv", status=2)
    assert message in done.stderr


def test_a_model_without_safetensors_is_told_how_to_get_them(tmp_path):
    tiny.save_model("model")
    (tmp_path / "model/model.safetensors").rename("model/pytorch_model.bin")
    done = leanwatt("predict", "model", tiny.table(tmp_path), "--out", "p.csv", status=2)
    assert "Only safetensors weights are read" in done.stderr


def hidden_states(model, folder, max_length=None):
    """Of each text, without padding."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    options = {"truncation": True, "max_length": max_length, "return_tensors": "pt"}
    with torch.no_grad():
        return [model(**tokenizer(text.strip(), **options))[0][0] for text in tiny.TEXTS]


def add_modules(folder, max_length, **modules):
    """Writes sentence-transformers' settings, given the config of each module."""
    listed = [{"path": "", "type": "sentence_transformers.models.Transformer"}]
    for kind, config in modules.items():
        listed.append({"path": kind, "type": f"sentence_transformers.models.{kind}"})
        (folder / kind).mkdir()
        (folder / kind / "config.json").write_text(json.dumps(config))
    (folder / "modules.json").write_text(json.dumps(listed))
    (folder / "sentence_bert_config.json").write_text(json.dumps({"max_seq_length": max_length}))


def test_a_plain_encoder_embeds_by_the_mean_of_its_tokens(tmp_path):
    model = tiny.save_model("model", "roberta", transformers.AutoModel)
    expected = [tokens.mean(0) for tokens in hidden_states(model, "model")]
    ours = embed("model", tiny.table(tmp_path), "--full-precision")
    np.testing.assert_allclose(ours, torch.stack(expected), atol=1e-5)


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({"pooling_mode": "cls"}, lambda x: x[0]),
        (
            {"pooling_mode_mean_sqrt_len_tokens": True, "pooling_mode_max_tokens": True},
            lambda x: torch.cat([x.amax(0), x.sum(0) / len(x) ** 0.5]),
        ),
    ],
)
def test_embeddings_follow_the_models_own_modules(pooling, pool, tmp_path):
    model = tiny.save_model("model", "bert", transformers.AutoModel)
    add_modules(tmp_path / "model", 12, Pooling=pooling, Dense={"out_features": 5}, Normalize={})
    pooled = torch.stack([pool(tokens) for tokens in hidden_states(model, "model", 12)])
    dense = torch.nn.Linear(pooled.shape[1], 5).requires_grad_(False)
    save_file(dense.state_dict(prefix="linear."), "model/Dense/model.safetensors")
    ours = embed("model", tiny.table(tmp_path), "--full-precision")
    np.testing.assert_allclose(ours, torch.nn.functional.normalize(dense(pooled).tanh()), atol=1e-5)


def test_minilm_embeds_as_its_model_card_says(data, tmp_path):
    name = from_hub("sentence-transformers/all-MiniLM-L6-v2")
    tokens = hidden_states(transformers.AutoModel.from_pretrained(name), name, 256)
    expected = torch.nn.functional.normalize(torch.stack([own.mean(0) for own in tokens])).numpy()
    table = tiny.table(tmp_path)
    np.testing.assert_allclose(embed(name, table, "--full-precision"), expected, atol=1e-5)
    assert (embed(name, table) * expected).sum(1).min() > 0.995
