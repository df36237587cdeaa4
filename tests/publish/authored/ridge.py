import symderive as sd

shapes = [r"\mX \in \R^{n \times d}", r"\vy \in \R^n", r"\vw \in \R^d", r"\lambda > 0"]
loss = r"\norm{\mX \vw - \vy}^2 + \lambda \norm{\vw}^2"

lecture = sd.Lecture(r"Ridge regression for $\vw$")
lecture.declare({shapes[0]: "the data", shapes[1]: "the targets"})
lecture.say(r"Theorem \ref{thm:ridge} finds the $\vw \in \R^d$ that minimises")
lecture.given(f"J := {loss}", label="eq:loss")
lecture.items(
    [r"The first term of \eqref{eq:loss} fits 100% of [the] data.", "The second shrinks."]
)
with lecture.theorem("One point minimises it:", title="ridge [1970]", label="thm:ridge"):
    lecture.given(r"\vw^* := (\mX\T \mX + \lambda I)^{-1} \mX\T \vy")
with lecture.proof(r"We differentiate \eqref{eq:loss}."):
    best = sd.minimize(loss, r"\vw", assume=shapes)
    lecture.show(
        best, blanks=[2], labels={1: "eq:first", -2: "eq:best"}, task=r"Use \eqref{eq:loss}."
    )
lecture.solver([r"\mX", r"\vy", r"\lambda"], best, name="fit")

lecture.heading("Afterwards")
lecture.theorem(r"The matrix in \eqref{eq:best} has an inverse.", kind="remark", label="rem")
lecture.proof(r"See Remark \ref{rem}.", title="Sketch")
lecture.latex(r"\moral{penalise \emph{every} weight.}", markdown="**Moral:** penalise.")
lecture.latex(r"""
    \begin{verbatim}
    w = fit(X, y, 0.1)  % {
    \end{verbatim}
""")
lecture.latex(r"\begin{align} a &:= 1 \notag \\ b &:= 2 \label{raw} \end{align}", lines=4)
lecture.given("c := 3", label="last")
lecture.say(r"Compare \eqref{raw} with \eqref{last}.")
lecture.items([f"Step {number} of the recipe." for number in range(1, 15)], numbered=True)
lecture.say("A long paragraph goes on and on, and says little that is new to anyone. " * 30)
