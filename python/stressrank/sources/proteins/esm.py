"""ESM-2 (Lin et al. 2023) on TensorFlow, from its published weights.

Each protein is run on its own, so its embedding cannot depend on any other.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

# TensorFlow reads this on import, and leaves its faster routines off on some processors.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")

import numpy as np
import tensorflow as tf
from safetensors.numpy import load_file

from stressrank.errors import InputError
from stressrank.io.files import read_json

MAX_RESIDUES = 1022
# Training hid this share of the residues, and the model's inputs are scaled to match.
_MASKED_SHARE = 0.15 * 0.8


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
        signature = [tf.TensorSpec([None], tf.int32)]
        self._summed_states = tf.function(self._forward, input_signature=signature).get_concrete_function()

    def embed(self, sequences: Sequence[str]) -> np.ndarray:
        """Per protein, the mean over residues of the middle layer, then that of the last."""
        with ThreadPoolExecutor(self.cpus) as pool:
            return np.array(list(pool.map(self._embed_one, sequences)), np.float32)

    def _embed_one(self, sequence: str) -> np.ndarray:
        numbers = np.array([self.tokens.get(letter, self.tokens["<unk>"]) for letter in sequence])
        windows = np.array_split(numbers, -(-len(numbers) // MAX_RESIDUES))
        framed = (tf.constant([self.tokens["<cls>"], *window, self.tokens["<eos>"]], tf.int32) for window in windows)
        return np.sum([self._summed_states(window).numpy() for window in framed], axis=0) / len(numbers)

    def _forward(self, tokens: tf.Tensor) -> tf.Tensor:
        scale = 1 - _MASKED_SHARE if self.config["token_dropout"] else 1
        states = tf.gather(self.weights["embeddings.word_embeddings.weight"] * scale, tokens)
        layers = self.config["num_hidden_layers"]
        kept = []
        head_size = self.config["hidden_size"] // self.config["num_attention_heads"]
        frequencies = 10_000 ** (-np.arange(0, head_size, 2, dtype=np.float32) / head_size)
        angles = tf.range(tf.size(tokens), dtype=tf.float32)[:, None] * frequencies
        turn = (tf.cos(angles), tf.sin(angles))
        for layer in range(layers):
            name = f"encoder.layer.{layer}"
            states += self._attend(self._normalise(states, f"{name}.attention.LayerNorm"), f"{name}.attention", turn)
            widened = self._dense(self._normalise(states, f"{name}.LayerNorm"), f"{name}.intermediate.dense")
            states += self._dense(tf.nn.gelu(widened), f"{name}.output.dense")
            if layer + 1 == layers // 2:
                kept.append(states)
        kept.append(self._normalise(states, "encoder.emb_layer_norm_after"))
        return tf.reduce_sum(tf.concat(kept, axis=1)[1:-1], axis=0)

    def _attend(self, states: tf.Tensor, name: str, turn: tuple[tf.Tensor, tf.Tensor]) -> tf.Tensor:
        heads = self.config["num_attention_heads"]
        size = self.config["hidden_size"]

        def by_head(part: str) -> tf.Tensor:
            projected = self._dense(states, f"{name}.self.{part}")
            return tf.transpose(tf.reshape(projected, [-1, heads, size // heads]), [1, 0, 2])

        def rotated(part: str) -> tf.Tensor:
            first, second = tf.split(by_head(part), 2, axis=2)
            return tf.concat([first * turn[0] - second * turn[1], second * turn[0] + first * turn[1]], axis=2)

        scores = tf.matmul(rotated("query") * (size // heads) ** -0.5, rotated("key"), transpose_b=True)
        mixed = tf.matmul(tf.nn.softmax(scores), by_head("value"))
        return self._dense(tf.reshape(tf.transpose(mixed, [1, 0, 2]), [-1, size]), f"{name}.output.dense")

    def _dense(self, states: tf.Tensor, name: str) -> tf.Tensor:
        return tf.nn.bias_add(tf.matmul(states, self.weights[f"{name}.weight"].T), self.weights[f"{name}.bias"])

    def _normalise(self, states: tf.Tensor, name: str) -> tf.Tensor:
        mean, variance = tf.nn.moments(states, [1], keepdims=True)
        scaled = (states - mean) * tf.math.rsqrt(variance + self.config["layer_norm_eps"])
        return scaled * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]
