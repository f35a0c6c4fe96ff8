"""Predicts with ONNX Runtime, and without PyTorch in memory: MODEL GRAPH TABLE OUT."""

import sys
from pathlib import Path

import onnxruntime
from tokenizers import Tokenizer

from benchmarks.models.measure import clock, threads
from benchmarks.models.peers.batches import predict

onnxruntime.disable_telemetry_events()
start = clock()
folder, graph, table, out = map(Path, sys.argv[1:])
tokenizer = Tokenizer.from_file(f"{graph}.tokenizer")
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = threads()
session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
predict(
    folder,
    table,
    out,
    lambda texts: [text.ids for text in tokenizer.encode_batch_fast(texts)],
    lambda ids, mask: session.run(None, {"ids": ids, "mask": mask})[0],
    256 * threads(),  # the fastest of 64 to 2048
)
print(clock() - start)
