"""Train the word head and write it as an int8 ONNX graph."""
