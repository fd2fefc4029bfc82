"""Runs in iFeatureOmega's own environment. Usage: ifeature.py FASTA DESCRIPTORS OUTPUT.npy"""

import sys
import time

import iFeatureOmegaCLI
import numpy as np

started = time.perf_counter()
proteins = iFeatureOmegaCLI.iProtein(sys.argv[1])
parts = []
for descriptor in sys.argv[2].split(","):
    proteins.get_descriptor(descriptor)
    parts.append(proteins.encodings.to_numpy(float))
print(time.perf_counter() - started)
np.save(sys.argv[3], np.hstack(parts))
