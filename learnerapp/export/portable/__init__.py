"""Models for other programs. Each part describes itself once as a graph, which is printed as ONNX or as MATLAB."""
