"""A small vocabulary for writing ONNX graphs with int8 matrix products."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Matrix = NDArray[np.float32]
_OPSETS = (("", 18), ("com.microsoft", 1))
_RUNTIME_OPS = {"DynamicQuantizeMatMul", "FastGelu"}  # ONNX Runtime's own
_ROTATION = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 6) / 8).astype(np.float32)  # 64 by 64
_LEVELS = 100  # of 127: without VNNI, a processor adds pairs of products in 16 bits, which larger weights overflow


class Graph:
    """Methods take and return the names of values. Weights go to a file beside the graph as they come."""

    def __init__(self, path: Path, quantize: bool) -> None:
        self._path, self._quantize = path, quantize
        self._weights = path.with_suffix(".weights")
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._inputs: list[Any] = []
        self._rotation = self.constant(_ROTATION)

    def input(self, name: str) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
        return name

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self._node(kind, inputs, 1, attributes)[0]

    def split(self, value: str, parts: int) -> list[str]:
        return self._node("Split", [value], parts, {"axis": -1, "num_outputs": parts})

    def constant(self, values: NDArray[Any] | np.generic) -> str:
        tensor = numpy_helper.from_array(np.asarray(values), f"c{len(self._constants)}")
        if values.nbytes > 4096:
            with self._weights.open("ab") as file:
                place = {"location": self._weights.name, "offset": file.tell(), "length": values.nbytes}
                file.write(tensor.raw_data + bytes(-values.nbytes % 4096))
            tensor = TensorProto(name=tensor.name, dims=tensor.dims, data_type=tensor.data_type)
            tensor.data_location = TensorProto.EXTERNAL
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return str(tensor.name)

    def reshape(self, value: str, *shape: int) -> str:
        return self.op("Reshape", value, self.constant(np.array(shape, np.int64)))

    def linear(self, rows: str, weight: Matrix) -> str:
        """rows @ weight.T in int8, with one scale for each row of either.

        Such coarse scales make the product fast, but alone they do not survive the outliers in T5's activations.
        Turning both sides by the same Hadamard rotation leaves the product as it is and spreads the outliers
        (Ashkboos et al. 2024).
        """
        if not self._quantize:
            return self.op("MatMul", rows, self.constant(weight.T))
        turned = (weight.reshape(-1, len(_ROTATION)) @ _ROTATION).reshape(weight.shape)
        steps = np.maximum(turned.max(axis=1), -turned.min(axis=1)).clip(1e-8) / _LEVELS
        turned /= steps[:, None]
        levels = np.rint(turned, out=turned).astype(np.int8).T
        blocks = self.op("MatMul", self.reshape(rows, -1, len(_ROTATION)), self._rotation)
        rows = self.op("Reshape", blocks, self.op("Shape", rows))
        lengths = self.op("ReduceL2", rows, self.constant(np.array([-1], np.int64)))
        units = self.op("Div", rows, lengths)  # the next operator has one scale for all rows
        product = self.op("DynamicQuantizeMatMul", units, self.constant(levels), self.constant(steps))
        return self.op("Mul", product, lengths)

    def save(self, outputs: Sequence[str]) -> None:
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self._nodes, self._path.stem, self._inputs, results, self._constants)
        opsets = [helper.make_opsetid(*opset) for opset in _OPSETS]
        self._path.write_bytes(helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString())

    def _node(self, kind: str, inputs: Sequence[str], count: int, attributes: dict[str, Any]) -> list[str]:
        outputs = [f"v{len(self._nodes)}.{number}" for number in range(count)]
        domain = "com.microsoft" if kind in _RUNTIME_OPS else ""
        self._nodes.append(helper.make_node(kind, inputs, outputs, domain=domain, **attributes))
        return outputs
