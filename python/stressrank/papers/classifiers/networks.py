"""The rice paper's two networks. Each is built and compiled once, and a fit only passes weights through it."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from threading import Lock
from typing import Self

import keras
import numpy as np
import tensorflow as tf
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin

BATCH = 32
_BATCHES_PER_CALL = 16
_MIN_WIDTH = 4
_BUILDING = Lock()
# Fits run side by side, each on one of the task's cores. A program that has already used TensorFlow keeps its threads.
with suppress(RuntimeError):
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(int(os.environ.get("STRESSRANK_CPUS", 0)))


def build(architecture: str, width: int) -> keras.Model:
    """Gives log odds: the sigmoid is applied by the loss, and to predictions."""
    layers = keras.layers
    if architecture == "cnn":
        hidden = [layers.Reshape((width, 1)), layers.Conv1D(64, 3, activation="relu"), layers.MaxPooling1D(2)]
        hidden += [layers.Dropout(0.2), layers.Flatten(), layers.Dense(64, "relu"), layers.Dropout(0.2)]
    else:
        dense = [layers.Dense(units, "relu", kernel_regularizer="l2") for units in (64, 128, 64)]
        hidden = [dense[0], layers.Dropout(0.2), dense[1], layers.Dropout(0.2), dense[2]]
    return keras.Sequential([keras.Input((width,)), *hidden, layers.Dense(1)])


class _Graph:
    """A fit's state is its weights, Adam's two moments of each, and the number of steps."""

    def __init__(self, architecture: str, width: int) -> None:
        self.model = build(architecture, width)
        self.adam = keras.optimizers.Adam().get_config()
        dropouts = [layer for layer in self.model.layers if isinstance(layer, keras.layers.Dropout)]
        self.dropout_shapes = [(_BATCHES_PER_CALL, BATCH, *layer.output.shape[1:]) for layer in dropouts]
        weights = [tf.TensorSpec(variable.shape) for variable in self.model.trainable_variables]
        state = (weights, weights, weights, tf.TensorSpec(()))
        data = [tf.TensorSpec((_BATCHES_PER_CALL, BATCH, *rest)) for rest in ([width], [], [])]
        noise = [tf.TensorSpec(shape, tf.uint8) for shape in self.dropout_shapes]
        self.train = tf.function(self._train, jit_compile=True).get_concrete_function(state, *data, noise)
        self.margins = tf.function(lambda *given: self._forward(*given)).get_concrete_function(
            weights, tf.TensorSpec((None, width))
        )

    def start(self, rng: np.random.Generator) -> tuple:
        """Glorot's uniform weights and zero biases, as Keras starts."""
        weights = []
        for shape in (variable.shape for variable in self.model.trainable_variables):
            limit = np.sqrt(6 / (np.prod(shape[:-2]) * sum(shape[-2:]))) if len(shape) > 1 else 0.0
            weights.append(tf.constant(rng.uniform(-limit, limit, shape).astype(np.float32)))
        zeros = [tf.zeros_like(weight) for weight in weights]
        return weights, zeros, zeros, tf.constant(0.0)

    def noise(self, rng: np.random.Generator) -> list[tf.Tensor]:
        """Random bytes for dropout. Drawn inside the graph, they would take five sixths of the time."""
        drawn = (
            rng.bit_generator.random_raw(np.prod(shape) // 8).view(np.uint8).reshape(shape)
            for shape in self.dropout_shapes
        )
        return [*map(tf.constant, drawn)]

    def _forward(
        self, weights: list, values: tf.Tensor, noise: Sequence[tf.Tensor] = ()
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Log odds, and the penalty on the weights."""
        unused = iter(weights)
        draws = iter(noise)
        penalty = tf.constant(0.0)
        for layer in self.model.layers:
            if not isinstance(layer, keras.layers.Dropout):
                own = [next(unused) for _ in layer.trainable_variables]
                values = layer.stateless_call(own, [], values)[0]
                penalty += layer.kernel_regularizer(own[0]) if own and layer.kernel_regularizer else 0
            elif noise:
                dropped = round(256 * layer.rate)
                values *= tf.cast(tf.cast(next(draws), tf.int32) >= dropped, tf.float32) / (1 - dropped / 256)
        return values[:, 0], penalty

    def _train(self, state: tuple, batches: tf.Tensor, truth: tf.Tensor, shares: tf.Tensor, noise: list) -> tuple:
        def step(number: tf.Tensor, state: tuple) -> tuple:
            with tf.GradientTape() as tape:
                tape.watch(state[0])
                margins, penalty = self._forward(state[0], batches[number], [part[number] for part in noise])
                errors = tf.nn.sigmoid_cross_entropy_with_logits(truth[number], margins)
                loss = tf.reduce_sum(errors * shares[number]) + penalty
            return number + 1, self._adam_step(tape.gradient(loss, state[0]), *state)

        filled = tf.math.count_nonzero(shares[:, 0], dtype=tf.int32)
        return tf.while_loop(lambda number, _: number < filled, step, (0, state))[1]

    def _adam_step(self, gradients: list, weights: list, means: list, squares: list, steps: tf.Tensor) -> tuple:
        """Keras's own update keeps its state in variables, which fits on other threads would share."""
        first = self.adam["beta_1"]
        second = self.adam["beta_2"]
        steps = steps + 1
        size = self.adam["learning_rate"] * tf.sqrt(1 - second**steps) / (1 - first**steps)
        means = [mean + (own - mean) * (1 - first) for mean, own in zip(means, gradients, strict=True)]
        squares = [square + (own**2 - square) * (1 - second) for square, own in zip(squares, gradients, strict=True)]
        moves = (
            size * mean / (tf.sqrt(square) + self.adam["epsilon"]) for mean, square in zip(means, squares, strict=True)
        )
        return [weight - move for weight, move in zip(weights, moves, strict=True)], means, squares, steps


_graph = cache(_Graph)


class Network(ClassifierMixin, BaseEstimator):
    def __init__(self, architecture: str, epochs: int = 10, random_state: int = 0) -> None:
        self.architecture = architecture
        self.epochs = epochs
        self.random_state = random_state

    def fit(self, matrix: np.ndarray, positive: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        matrix = _widened(matrix)
        rng = np.random.default_rng(self.random_state)
        with _BUILDING:
            self.graph_ = _graph(self.architecture, matrix.shape[1])
        weights = np.ones(len(matrix)) if sample_weight is None else sample_weight
        # Places past the last gene fill the last call, and count for nothing.
        places = np.arange(len(matrix) + -len(matrix) % (BATCH * _BATCHES_PER_CALL)).reshape(
            -1, _BATCHES_PER_CALL, BATCH
        )
        real = places < len(matrix)
        shares = real / np.maximum(real.sum(axis=2, keepdims=True), 1)
        state = self.graph_.start(rng)
        self.classes_ = np.array([0, 1])
        self.after_epoch_ = []
        for _ in range(self.epochs):
            for genes, share in zip(rng.permutation(len(matrix))[places * real], shares, strict=True):
                inputs = (matrix[genes], positive[genes], share * weights[genes])
                state = self.graph_.train(
                    state, *(tf.constant(part.astype(np.float32)) for part in inputs), self.graph_.noise(rng)
                )
            self.after_epoch_.append(state[0])
        return self

    def scores_after(self, matrix: np.ndarray, epochs: int) -> np.ndarray:
        margins, _ = self.graph_.margins(self.after_epoch_[epochs - 1], tf.constant(_widened(matrix)))
        return expit(margins.numpy().astype(float))

    def predict_proba(self, matrix: np.ndarray) -> np.ndarray:
        scores = self.scores_after(matrix, self.epochs)
        return np.column_stack([1 - scores, scores])


def _widened(matrix: np.ndarray) -> np.ndarray:
    """The convolution and the pooling need four columns."""
    return np.pad(matrix.astype(np.float32), ((0, 0), (0, max(_MIN_WIDTH - matrix.shape[1], 0))))
