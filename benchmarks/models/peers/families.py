import transformers


def import_families() -> None:
    """transformers imports a model's code on first use. That is not to be timed."""
    for family in ["Bert", "DistilBert", "XLMRoberta"]:
        getattr(transformers, f"{family}ForSequenceClassification")
        getattr(transformers, f"{family}Tokenizer")
