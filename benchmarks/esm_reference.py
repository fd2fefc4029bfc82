"""Runs in transformers' own environment. Usage: esm_reference.py MODEL FASTA OUTPUT.npy"""

import sys
from pathlib import Path

import numpy as np
import torch
from transformers import AutoTokenizer, EsmModel

torch.set_num_threads(2)
tokens = AutoTokenizer.from_pretrained(sys.argv[1])
model = EsmModel.from_pretrained(sys.argv[1]).eval()
vectors = []
with torch.inference_mode():
    for letters in Path(sys.argv[2]).read_text().split()[1::2]:
        output = model(**tokens(letters, return_tensors="pt"), output_hidden_states=True)
        middle = output.hidden_states[model.config.num_hidden_layers // 2]
        vectors.append(torch.cat([middle, output.last_hidden_state], dim=2)[0, 1:-1].mean(dim=0).numpy())
np.save(sys.argv[3], vectors)
