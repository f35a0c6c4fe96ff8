"""Small encoders with random weights, made by transformers."""

import json

import pandas as pd
import torch
import transformers

from tests.models.tokenizer.samples import HARD_TEXTS, small_tokenizer

FAMILIES = ["bert", "distilbert", "roberta", "xlm-roberta"]
CLASSES = ["class 0", "class 1", "class 2"]
# One text is longer than the models take.
TEXTS = [text.strip() for text in HARD_TEXTS if text.strip() and "\x00" not in text]
LABELS = [i % 3 for i in range(len(TEXTS))]
MAX_LENGTH = 110

torch.set_num_threads(1)
transformers.logging.disable_progress_bar()


def save_model(folder, model_type="bert", kind=transformers.AutoModelForSequenceClassification):
    """Gives the model too. No size is a multiple of a vector's."""
    tokenizer = small_tokenizer(model_type)
    tokenizer.model_max_length = MAX_LENGTH
    config = transformers.AutoConfig.for_model(
        model_type,
        vocab_size=len(tokenizer),
        pad_token_id=tokenizer.pad_token_id,
        max_position_embeddings=MAX_LENGTH + tokenizer.pad_token_id + 1,
        hidden_size=78,
        num_attention_heads=3,
        num_hidden_layers=3,
        id2label=dict(enumerate(CLASSES)),
        **{"hidden_dim" if model_type == "distilbert" else "intermediate_size": 150},
    )
    torch.manual_seed(0)
    model = kind.from_config(config).eval()
    with torch.no_grad():
        for weight in model.parameters():
            weight += 0.1 * torch.randn_like(weight)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model


def inputs(folder, texts=TEXTS):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    return tokenizer(texts, padding=True, truncation=True, return_tensors="pt")


def probabilities(folder, texts=TEXTS):
    """What transformers predicts with the model in `folder`."""
    model, faults = transformers.AutoModelForSequenceClassification.from_pretrained(
        folder, dtype=torch.float32, output_loading_info=True
    )
    assert not any(faults.values()), faults
    with torch.no_grad():
        return model(**inputs(folder, texts)).logits.softmax(1).numpy()


def table(folder, texts=TEXTS):
    pd.DataFrame({"text": texts}).to_parquet(folder / "texts.parquet")
    return folder / "texts.parquet"


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
