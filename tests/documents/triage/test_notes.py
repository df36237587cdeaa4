from symderive.api.checking import check_text


def codes(text):
    return [note.code for note in check_text(text, "tex").notes]


def test_minimum_over_an_absent_variable():
    assert codes(r"\[ \min_x \|m a + c - b\|^2 \]") == ["unused-variable"]
    assert codes(r"\[ \min_m \|m a + c - b\|^2 \]") == []


def test_quantifier_over_an_absent_variable():
    assert codes(r"\[ a_i^T r = 0, \quad \forall x \]") == ["wrong-quantifier"]
    assert codes(r"\[ a_i^T r = 0, \quad \forall i \]") == []


def test_vector_equated_to_a_minimum():
    text = r"Let $w \in \mathbb{R}^d$. \[ \hat w = %s_w \|Xw - y\|^2 \]"
    (step,) = check_text(text % r"\min", "tex").steps
    assert step.verdict == "ill-shaped" and "arg" in step.fix
    assert check_text(text % r"\arg\min", "tex").steps[0].verdict == "given"
