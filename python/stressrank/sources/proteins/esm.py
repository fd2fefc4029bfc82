"""ESM-2 (Lin et al. 2023) on TensorFlow, from its published weights.

Each protein is run on its own, so its embedding cannot depend on any other.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import tensorflow as tf
from safetensors.numpy import load_file

from stressrank.errors import InputError
from stressrank.io.files import read_json

MAX_RESIDUES = 1022
# Training hid this share of the residues, and the model's inputs are scaled to match.
_MASKED_SHARE = 0.15 * 0.8
_PADDED_TO = 64

type Weights = dict[str, tf.Tensor]


class Esm:
    def __init__(self, folder: Path, cpus: int) -> None:
        # A program that has already used TensorFlow keeps the threads that it set.
        with suppress(RuntimeError):
            tf.config.threading.set_intra_op_parallelism_threads(1)
            tf.config.threading.set_inter_op_parallelism_threads(cpus)
        self.cpus = cpus
        self.config = read_json(folder / "config.json")
        if self.config.get("model_type") != "esm" or self.config.get("position_embedding_type") != "rotary":
            raise InputError(f"{folder} is not an ESM-2 model.")
        self.tokens = {token: number for number, token in enumerate((folder / "vocab.txt").read_text().split())}
        published = load_file(folder / "model.safetensors")
        self.weights = {name.removeprefix("esm."): value for name, value in published.items()}
        self._layers = [self._weights_under(f"encoder.layer.{n}.") for n in range(self.config["num_hidden_layers"])]
        # Compiled once for each padded length, and shared by all layers.
        self._layer = tf.function(self._run_layer, jit_compile=True, autograph=False, reduce_retracing=True)

    def embed(self, sequences: Sequence[str]) -> np.ndarray:
        """Per protein, the mean over residues of the middle layer, then that of the last."""
        with ThreadPoolExecutor(self.cpus) as pool:
            return np.array(list(pool.map(self._embed_one, sequences)), np.float32)

    def _embed_one(self, sequence: str) -> np.ndarray:
        numbers = np.array([self.tokens.get(letter, self.tokens["<unk>"]) for letter in sequence])
        windows = np.array_split(numbers, -(-len(numbers) // MAX_RESIDUES))
        return np.sum([self._summed_states(window) for window in windows], axis=0) / len(numbers)

    def _summed_states(self, residues: np.ndarray) -> np.ndarray:
        tokens = [self.tokens["<cls>"], *residues, self.tokens["<eos>"]]
        padding = -len(tokens) % _PADDED_TO
        scale = 1 - _MASKED_SHARE if self.config["token_dropout"] else 1
        states = tf.constant(scale * self.weights["embeddings.word_embeddings.weight"][tokens + [0] * padding])
        # No residue attends to the padding.
        ignored = tf.constant([0.0] * len(tokens) + [-1e9] * padding)
        for number, weights in enumerate(self._layers, 1):
            states = self._layer(states, ignored, weights)
            if number == len(self._layers) // 2:
                middle = states
        last = self._normalise(states, self.weights, "encoder.emb_layer_norm_after")
        return np.hstack([middle, last])[1 : len(tokens) - 1].sum(axis=0)

    def _weights_under(self, prefix: str) -> Weights:
        own = {name.removeprefix(prefix): value for name, value in self.weights.items() if name.startswith(prefix)}
        return {name: tf.constant(value.T) for name, value in own.items()}

    def _run_layer(self, states: tf.Tensor, ignored: tf.Tensor, weights: Weights) -> tf.Tensor:
        states += self._attend(self._normalise(states, weights, "attention.LayerNorm"), ignored, weights)
        widened = _dense(self._normalise(states, weights, "LayerNorm"), weights, "intermediate.dense")
        return states + _dense(tf.nn.gelu(widened), weights, "output.dense")

    def _attend(self, states: tf.Tensor, ignored: tf.Tensor, weights: Weights) -> tf.Tensor:
        heads = self.config["num_attention_heads"]
        size = self.config["hidden_size"]
        head_size = size // heads
        frequencies = 10_000 ** (-np.arange(0, head_size, 2, dtype=np.float32) / head_size)
        angles = tf.range(tf.size(ignored), dtype=tf.float32)[:, None] * frequencies
        cosines = tf.cos(angles)
        sines = tf.sin(angles)

        def by_head(part: str) -> tf.Tensor:
            projected = _dense(states, weights, f"attention.self.{part}")
            return tf.transpose(tf.reshape(projected, [-1, heads, head_size]), [1, 0, 2])

        def rotated(part: str) -> tf.Tensor:
            first, second = tf.split(by_head(part), 2, axis=2)
            return tf.concat([first * cosines - second * sines, second * cosines + first * sines], axis=2)

        scores = tf.matmul(rotated("query") * head_size**-0.5, rotated("key"), transpose_b=True)
        mixed = tf.matmul(tf.nn.softmax(scores + ignored), by_head("value"))
        return _dense(tf.reshape(tf.transpose(mixed, [1, 0, 2]), [-1, size]), weights, "attention.output.dense")

    def _normalise(self, states: tf.Tensor, weights: Weights, name: str) -> tf.Tensor:
        mean, variance = tf.nn.moments(states, [1], keepdims=True)
        scaled = (states - mean) * tf.math.rsqrt(variance + self.config["layer_norm_eps"])
        return scaled * weights[f"{name}.weight"] + weights[f"{name}.bias"]


def _dense(states: tf.Tensor, weights: Weights, name: str) -> tf.Tensor:
    return tf.matmul(states, weights[f"{name}.weight"]) + weights[f"{name}.bias"]
