"""Runs exports for the tests and benchmarks, which hand it a list of jobs as JSON and judge what it writes."""

import dis
import importlib.util
import json
import sys
import time
from pathlib import Path
from types import CodeType

import cv2
import numpy as np
import onnxruntime


def load_module(path):
    spec = importlib.util.spec_from_file_location("exported", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load_model(path, quickly=False):
    options = onnxruntime.SessionOptions()
    if quickly:
        options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def globals_read(code):
    names = {i.argval for i in dis.get_instructions(code) if i.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    return names.union(*(globals_read(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def unused_functions(path, module):
    read = globals_read(compile(Path(path).read_text(encoding="utf-8"), path, "exec"))
    own = {name for name, value in vars(module).items() if hasattr(value, "__code__") and value.__module__ == "exported"}
    return sorted(own - read - {"saliency", "detect", "outline"})


def check(job):
    module = load_module(job["Module"])
    rgb = module.read(job["Photo"])
    maps = {"saliency": module.saliency(rgb)}
    result = {"Unused": unused_functions(job["Module"], module)}
    if hasattr(module, "outline"):
        chances, _ = module.chances_and_cores(module.working(rgb))
        maps["chances"] = np.vstack([module.resampled(a.values, rgb.shape[:2]) for a in chances])
        maps["classes"], maps["objects"] = module.outline(rgb)
    result["Found"] = getattr(module, "first_look", module.detect)(rgb)
    if job["Model"]:
        model = load_model(job["Model"], quickly=True)
        image = np.ascontiguousarray(rgb.transpose(2, 0, 1)[None])
        (output,) = model.run(["map"], {"image": image})
        maps["onnx"] = np.vstack(output[0])
        result["Metadata"] = model.get_modelmeta().custom_metadata_map
    if job["InOpenCV"]:
        net = cv2.dnn.readNetFromONNX(job["Model"])
        net.setInput(image)
        maps["dnn"] = np.vstack(net.forward()[0])
    for name, values in maps.items():
        np.save(f"{job['Module']}.{name}.npy", values.astype(np.float32))
    return result


def milliseconds(run):
    times = []
    for _ in range(15):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return 1000 * float(np.median(times))


def measure(job):
    module, model = load_module(job["Module"]), load_model(job["Model"])
    rgb = module.read(job["Photo"])
    image = np.ascontiguousarray(rgb.transpose(2, 0, 1)[None])
    return {
        "Python": milliseconds(lambda: module.detect(rgb)),
        "ONNX": milliseconds(lambda: model.run(None, {"image": image})),
    }


def attempt(job):
    try:
        return {"check": check, "measure": measure}[sys.argv[1]](job)
    except Exception as error:
        return {"Error": repr(error)}


json.dump([attempt(job) for job in json.load(sys.stdin)], sys.stdout)
