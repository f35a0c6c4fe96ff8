import csv
import gzip
import itertools
import json

import pytest
from transformers import AutoTokenizer

from tests.models.tokenizer.samples import (
    HARD_TEXTS,
    from_hub,
    random_texts,
    run_probe,
    small_tokenizer,
    token_ids,
)


def assert_same_ids(model, reference, texts, max_length=512):
    theirs = reference(texts, truncation=True, max_length=max_length)["input_ids"]
    for text, ours, expected in zip(
        texts, token_ids(model, texts, max_length), theirs, strict=True
    ):
        assert ours == expected, ascii(text)


@pytest.mark.parametrize("model_type", ["bert", "roberta", "xlm-roberta"])
@pytest.mark.parametrize("max_length", [3, 10, 512])
def test_ids_equal_hugging_faces(model_type, max_length, tmp_path):
    small_tokenizer(model_type).save_pretrained(tmp_path)
    texts = HARD_TEXTS + random_texts(300, max_length)
    assert_same_ids(tmp_path, AutoTokenizer.from_pretrained(tmp_path), texts, max_length)


@pytest.mark.parametrize(
    "name",
    [
        "distilbert/distilbert-base-uncased-finetuned-sst-2-english",  # has vocab.txt alone
        "google-bert/bert-base-multilingual-cased",
        "FacebookAI/roberta-base",
        "FacebookAI/xlm-roberta-base",
    ],
)
def test_real_tokenizers_on_real_and_hard_texts(name, data):
    texts = HARD_TEXTS + random_texts(2000, 0)
    for path in sorted(data.glob("text/*.csv.gz")):
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            texts += [row["text"] for row in itertools.islice(csv.DictReader(file), 30)]
    assert_same_ids(from_hub(name), AutoTokenizer.from_pretrained(name), texts)


@pytest.mark.parametrize("model_type", ["bert", "roberta"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_bare_vocabulary_files_will_do(model_type, line_end, tmp_path):
    tokenizer = small_tokenizer(model_type)
    tokenizer.save_pretrained(tmp_path)
    (tmp_path / "tokenizer.json").unlink()
    tokenizer.backend_tokenizer.model.save(str(tmp_path))
    for path in tmp_path.glob("*.txt"):
        path.write_bytes(path.read_bytes().replace(b"\n", line_end))
    assert_same_ids(tmp_path, AutoTokenizer.from_pretrained(tmp_path), HARD_TEXTS)


@pytest.mark.parametrize("content", ["", "\n", "[UNK]\r[CLS]\r[SEP]\r"])
def test_a_vocabulary_without_its_special_tokens_is_refused(content, tmp_path):
    (tmp_path / "vocab.txt").write_text(content)
    assert "its vocabulary lacks '[CLS]'" in run_probe(tmp_path).stderr.decode()


def test_spaces_after_a_vocabularys_words_do_not_count(tmp_path):
    (tmp_path / "vocab.txt").write_text("[UNK] \n[CLS]\t\n[SEP]\nword  \n")
    assert token_ids(tmp_path, ["word other"]) == [[1, 3, 0, 2]]


def test_the_settings_overrule_tokenizer_json_as_in_transformers(tmp_path):
    small_tokenizer("bert").save_pretrained(tmp_path)
    lowered = token_ids(tmp_path, ["The"])
    path = tmp_path / "tokenizer_config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"do_lower_case": False}))
    assert token_ids(tmp_path, ["The"]) != lowered
    assert_same_ids(tmp_path, AutoTokenizer.from_pretrained(tmp_path), HARD_TEXTS)


def test_bytes_that_are_not_utf8_count_as_the_replacement_character(tmp_path):
    small_tokenizer("roberta").save_pretrained(tmp_path)
    broken, mended = token_ids(tmp_path, [b"caf\xe9 \xf0\x9f", "caf\ufffd \ufffd"])
    assert broken == mended


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[: len(text) // 2], "are malformed"),
        (lambda text: text.replace("BertPreTokenizer", "Digits"), "'Digits' is not supported"),
        (lambda text: text.replace('"vocab"', '"words"'), "are malformed"),
    ],
)
def test_an_unusable_tokenizer_is_refused_with_its_cause(change, cause, tmp_path):
    small_tokenizer("bert").save_pretrained(tmp_path)
    path = tmp_path / "tokenizer.json"
    path.write_text(change(path.read_text()))
    assert cause in run_probe(tmp_path).stderr.decode()
