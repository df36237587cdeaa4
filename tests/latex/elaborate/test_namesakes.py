"""Under a derivative by one member of a family, another member is no constant."""

import pytest

from symderive.api.checking import check_text

VECTORS = r"Let $w_k, x \in \mathbb{R}^d$. "
SCORES = VECTORS + r"Let $L = -w_c^T x + \log \sum_{j=1}^K \exp(w_j^T x)$. "
SHARE = r"\frac{\exp(w_k^T x)}{\sum_{j=1}^K \exp(w_j^T x)} x"
LOGITS = r"Let $L = -z_y + \log \sum_j e^{z_j}$. "
SLOPE = r"\frac{\partial L}{\partial z_k} = \frac{e^{z_k}}{\sum_j e^{z_j}}"


def last(text, formula):
    return check_text(f"{text}\n\n$${formula}$$\n", "md").steps[-1]


@pytest.mark.parametrize(
    ("text", "partial", "label_term"),
    [
        (SCORES, r"\nabla_{w_k} L = " + SHARE, r" - \delta_{kc} x"),
        (LOGITS, SLOPE, r" - \delta_{ky}"),
        (r"Let $z \in \mathbb{R}^K$. " + LOGITS, SLOPE, r" - \delta_{ky}"),
    ],
)
def test_a_softmax_gradient_needs_its_label_term(text, partial, label_term):
    step = last(text, partial)
    assert (step.verdict, step.code) == ("unchecked", "unknown-dependence")
    assert last(text, partial + label_term).verdict == "proved"


@pytest.mark.parametrize("rest", ["- x", SHARE.replace("w_k", "w_c") + " - x"])
def test_the_true_class_is_no_stranger_to_its_family(rest):
    assert last(SCORES, r"\nabla_{w_c} L = " + rest).verdict == "unchecked"


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        *((one, "unchecked") for one in ("c", "y", "y_i", "y^{(i)}", r"\hat y", "l")),
        *((one, "proved") for one in ("0", "old", r"\text{old}", "b", "k+1")),
    ],
)
def test_only_what_may_be_an_index_is_doubted(script, verdict):
    formula = rf"\nabla_{{w_k}} (w_{{{script}}}^T x + w_k^T x) = x"
    assert last(VECTORS, formula).verdict == verdict


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("", r"\frac{\partial}{\partial \sigma_x} (\sigma_x \sigma_y) = \sigma_y"),
        ("", r"\nabla_{W_k} \operatorname{tr}(W_q^T W_k) = W_q"),
        (r"Let $x, x_c \in \mathbb{R}^n$.", r"\nabla_x \|x - x_c\|^2 = 2 (x - x_c)"),
        (VECTORS + "Here $w_c$ is constant.", r"\nabla_{w_k} (w_c^T w_k) = w_c"),
    ],
)
def test_labels_stay_constants(text, formula):
    assert last(text, formula).verdict == "proved"


def test_a_declared_class_is_judged():
    text = VECTORS + r"Let $c \in \{1, \dots, K\}$."
    left = r"\nabla_{w_k} (w_c^T x + w_k^T x) = "
    assert last(text, left + r"x + \delta_{kc} x").verdict == "proved"
    assert last(text, left + "x").verdict == "refuted"
