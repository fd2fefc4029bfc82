"""What an ESM-2 model's folder holds. It is apart from esm.py so that checking a folder loads no TensorFlow."""

ESM_FILES = ("config.json", "vocab.txt", "model.safetensors")
