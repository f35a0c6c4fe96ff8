"""Texts and small tokenizers that need no download, and the probe that runs leanwatt's."""

import functools
import random
import subprocess

import pytest

HARD_TEXTS = [
    "",
    " ",
    "The quick brown fox doesn't jump, we'll say; it's 3.14 o'clock!",
    "  two  spaces,\ta tab,\r\na line and a last space ",
    "北京的天气很好。今日は東京へ行きます。한국어 문장입니다",
    "مرحبًا بالعالم، ١٢٣ ﷺ שָׁלוֹם",
    "👍🏽 👨‍👩‍👧 ❤️ 🇩🇪 🫠!",
    "Crème brûlée, Ångström, naïve, e\u0301 ñ ß ẞ İstanbul ΟΔΟΣ Việt",
    "ﬁne ½ ① Ｆｕｌｌ ｶﾞ ™ … – “quoted” \u00a0\u2003\u3000 \u200b\ufeff\u00ad",
    "नमस्ते दुनिया สวัสดี привет",
    "nul \x00 bell \x07 del \x7f next \x85 replacement \ufffd",
    "[CLS] a [MASK]. b<mask> <mask> <s></s> <pad> [PAD] [UNK]<unk>",
    "x" * 101 + " " + "y" * 100,
]


def random_texts(count, seed):
    """Pieces of the hard texts, between characters from all over Unicode."""
    chance = random.Random(seed)
    pool = "".join(HARD_TEXTS)

    def piece():
        if chance.random() < 0.7:
            start = chance.randrange(len(pool))
            return pool[start : start + chance.randint(1, 9)]
        return chr(chance.choice([chance.randrange(0xD800), chance.randrange(0xE000, 0x20000)]))

    return ["".join(piece() for _ in range(chance.randint(1, 12))) for _ in range(count)]


@functools.cache
def small_tokenizer(model_type):
    """The family's own kind of tokenizer, with a vocabulary learnt from the hard texts."""
    import transformers

    kind = {"bert": "Bert", "distilbert": "DistilBert", "roberta": "Roberta"}
    untrained = getattr(transformers, kind.get(model_type, "XLMRoberta") + "Tokenizer")()
    return untrained.train_new_from_iterator(HARD_TEXTS * 2, 400, show_progress=False)


def from_hub(name):
    """`name`. Skips the test if Hugging Face does not offer that model here."""
    import huggingface_hub

    try:
        huggingface_hub.hf_hub_download(name, "config.json")
    except OSError as error:
        pytest.skip(f"{name} cannot be downloaded: {error}")
    return name


def run_probe(model, texts=(), max_length=512, env=None):
    """The finished process. A text may be bytes."""
    encoded = (text if isinstance(text, bytes) else text.encode() for text in texts)
    return subprocess.run(
        ["tokenizer_probe", model, str(max_length)],
        input=b"".join(text + b"\xff" for text in encoded),
        capture_output=True,
        env=env,
        check=False,
    )


def token_ids(*arguments, **options):
    done = run_probe(*arguments, **options)
    assert done.returncode == 0, done.stderr.decode()
    return [list(map(int, line.split())) for line in done.stdout.splitlines()]
