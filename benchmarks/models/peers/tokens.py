"""Counts the texts, and those whose ids differ from Hugging Face's: MODEL TABLE..."""

import itertools
import subprocess
import sys
from pathlib import Path

from transformers import AutoTokenizer

from benchmarks.models.measure import clock
from benchmarks.models.texts import column

model, *tables = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained(model).backend_tokenizer
tokenizer.no_truncation()
tokenizer.no_padding()
texts = [text for table in tables for text in column(Path(table), "text")]
given = b"".join(text.encode() + b"\xff" for text in texts)
probe = ["tokenizer_probe", model, "1000000"]
ours = subprocess.run(probe, input=given, capture_output=True, check=True).stdout.splitlines()
start = clock()
batches = (tokenizer.encode_batch_fast(batch) for batch in itertools.batched(texts, 1000))
pairs = zip(ours, itertools.chain.from_iterable(batches), strict=True)
print(len(texts), sum(list(map(int, line.split())) != theirs.ids for line, theirs in pairs))
print(clock() - start)
