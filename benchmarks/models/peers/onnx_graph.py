"""Converts a BERT or DistilBERT classifier for ONNX Runtime, in int8: MODEL GRAPH.

The graph is written with the fused operators that ONNX Runtime's transformer optimiser aims for, so
the peer's speed does not hang on whether that recognises an export.
"""

import sys

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.models.measure import clock

start = clock()
folder, path = sys.argv[1:]
model = AutoModelForSequenceClassification.from_pretrained(folder).requires_grad_(False)
nodes, constants = [], []


def apply(
    operator: str, *inputs: str | torch.Tensor, outputs: int = 1, **attributes: object
) -> str:
    """Adds a node, and gives the name of its first output. The second is that and a 1."""
    name, names = f"{len(nodes)}_", []
    for value in inputs:
        if not isinstance(value, str):
            constants.append(numpy_helper.from_array(value.numpy(), f"weight{len(constants)}"))
        names.append(value if isinstance(value, str) else constants[-1].name)
    fused = operator in {
        "EmbedLayerNormalization",
        "Attention",
        "SkipLayerNormalization",
        "BiasGelu",
    }
    domain = "com.microsoft" if fused else ""
    results = [name, name + "1"][:outputs]
    nodes.append(helper.make_node(operator, names, results, name, domain=domain, **attributes))
    return name


def add_and_normalize(
    x: str, linear: torch.nn.Linear, residual: str, norm: torch.nn.LayerNorm
) -> str:
    inputs = [apply("MatMul", x, linear.weight.T), residual, norm.weight, norm.bias, linear.bias]
    return apply("SkipLayerNormalization", *inputs, epsilon=norm.eps)


# In both families the layers with weights come in the order of their use.
words, positions, *modules, hidden, output = (m for m in model.modules() if hasattr(m, "weight"))
is_bert = model.config.model_type == "bert"
offsets = positions.weight + (modules.pop(0).weight[0] if is_bert else 0)
norm = modules.pop(0)
tables = [words.weight, offsets, "", norm.weight, norm.bias]
x = apply("EmbedLayerNormalization", "ids", "", *tables, "mask", outputs=2, epsilon=norm.eps)
lengths = x + "1"
for first in range(0, len(modules), 8):
    *projections, mix, mix_norm, up, down, down_norm = modules[first : first + 8]
    joined = [
        torch.cat([p.weight for p in projections]).T,
        torch.cat([p.bias for p in projections]),
    ]
    context = apply("Attention", x, *joined, lengths, num_heads=model.config.num_attention_heads)
    x = add_and_normalize(context, mix, x, mix_norm)
    inner = apply("BiasGelu", apply("MatMul", x, up.weight.T), up.bias)
    x = add_and_normalize(inner, down, x, down_norm)
x = apply("Gemm", apply("Gather", x, torch.tensor(0), axis=1), hidden.weight.T, hidden.bias)
x = apply("Gemm", apply("Tanh" if is_bert else "Relu", x), output.weight.T, output.bias)

shape = ["texts", "tokens"]
given = [helper.make_tensor_value_info(name, TensorProto.INT32, shape) for name in ["ids", "mask"]]
result = helper.make_tensor_value_info(x, TensorProto.FLOAT, ["texts", "classes"])
graph = helper.make_graph(nodes, "classifier", given, [result], constants)
versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=10), f"{path}.fp32")
# With 8 bits a weight, its products saturate on AVX2.
quantize_dynamic(
    f"{path}.fp32",
    path,
    op_types_to_quantize=["MatMul", "Attention"],
    per_channel=True,
    reduce_range=True,
    extra_options={"DefaultTensorType": TensorProto.FLOAT},
)

tokenizer = AutoTokenizer.from_pretrained(folder)
tokenizer.backend_tokenizer.no_padding()
tokenizer.backend_tokenizer.enable_truncation(tokenizer.model_max_length)
tokenizer.backend_tokenizer.save(f"{path}.tokenizer")
print(clock() - start)
