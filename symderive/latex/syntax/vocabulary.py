"""The commands, signs and words that formulas are written in."""

from __future__ import annotations

from symderive.latex.tokens.lexer import command_set, word_set


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, words in table.items() for spelling in words.split()}


GREEK = command_set(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda"
    " mu nu xi omicron pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega"
    " Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega varGamma varDelta varTheta"
    " varLambda varXi varPi varSigma varUpsilon varPhi varPsi varOmega ell hbar imath jmath"
)

FONTS = _spellings(
    {
        "bold": r"\mathbf \boldsymbol \bm \pmb \mathbfit \symbf \symbfit \bold \vb \vectorbold",
        r"\mathrm": r"\mathrm \mathup \symup \operatorname \operatornamewithlimits",
        r"\mathsf": r"\mathsf",
        r"\mathtt": r"\mathtt",
        r"\mathit": r"\mathit \mathnormal",
        r"\mathcal": r"\mathcal \mathscr",
        r"\mathbb": r"\mathbb \mathds \mathbbm \Bbb \mathbbold",
        r"\mathfrak": r"\mathfrak",
    }
)
UPRIGHT = (r"\mathrm", r"\mathsf", r"\mathtt")
FONT_SWITCHES = _spellings(
    {"bold": r"\bf \boldmath", r"\mathrm": r"\rm \sf \tt", r"\mathcal": r"\cal", "": r"\it"}
)
ACCENTS = _spellings(
    {
        r"\hat": r"\hat \widehat",
        r"\tilde": r"\tilde \widetilde",
        r"\bar": r"\bar \overline \widebar",
        r"\vec": r"\vec \overrightarrow \va \vv \vectorarrow",
        r"\check": r"\check \widecheck",
        r"\underline": r"\underline \underbar",
    }
) | {accent: accent for accent in command_set("dot ddot dddot breve acute grave mathring")}
TEXTS = command_set(
    "text textrm textnormal textup textit textbf textsf texttt textsc mbox hbox emph"
)

RELATIONS = _spellings(
    {
        "=": r"= \eq",
        ":=": r"\coloneqq \coloneq \triangleq \defeq \eqdef \doteq \Coloneqq \colonequals ≔ ≜ ≝",
        "=:": r"\eqqcolon \eqcolon ≕",
        "equiv": r"\equiv ≡",
        "approx": r"\approx \simeq \cong \approxeq \asymp \thickapprox ≈ ≃ ≅",
        "propto": r"\propto \varpropto ∝",
        "sim": r"\sim \thicksim ∼",
        "in": r"\in ∈",
        "notin": r"\notin ∉",
        "subset": r"\subset \subseteq \subsetneq \supset \supseteq \ni ⊂ ⊆",
        "<": r"< \lt \ll ≪",
        ">": r"> \gt \gg ≫",
        "<=": r"\le \leq \leqslant \leqq \lesssim ≤ ⩽",
        ">=": r"\ge \geq \geqslant \geqq \gtrsim ≥ ⩾",
        "!=": r"\ne \neq \not ≠",
        "succ": r"\succ ≻",
        "succeq": r"\succeq \succcurlyeq ⪰ ≽",
        "prec": r"\prec ≺",
        "preceq": r"\preceq \preccurlyeq ⪯",
        "gets": r"\gets \leftarrow \longleftarrow ←",
        "to": r"\to \rightarrow \longrightarrow \downarrow \uparrow \searrow \nearrow → ⟶",
        "mapsto": r"\mapsto \longmapsto ↦",
        "perp": r"\perp \bot ⊥ ⟂",
        "colon": r": \colon \vcentcolon",
    }
)
ARROWS = _spellings(
    {
        "implies": r"\Rightarrow \Longrightarrow \implies \therefore \leadsto ⇒ ⟹ ∴",
        "iff": r"\Leftrightarrow \Longleftrightarrow \iff \leftrightarrow \longleftrightarrow ⇔ ⟺",
        "implied": r"\Leftarrow \Longleftarrow \impliedby ⇐ ⟸",
        "because": r"\because ∵",
    }
)
INFIXES = _spellings(
    {
        "cdot": r"\cdot \cdotp \bullet \centerdot \vdot \dotproduct · ⋅ ∙ •",
        "times": r"\times \cross ×",
        "odot": r"\odot ⊙",
        "circ": r"\circ ∘",
        "otimes": r"\otimes ⊗",
        "oslash": r"\oslash ⊘",
        "ast": r"* \ast \star ∗ ⋆",
        "/": r"/ \div \slash ÷ ∕",
    }
)
MARKS = _spellings(
    {
        "T": r"\top \intercal \transp \transpose ⊤ ⊺",
        "'": r"\prime",
        "dagger": r"\dagger \dag †",
        "inf": r"\infty ∞",
    }
)
DOTS = command_set("dots ldots cdots vdots ddots dotsc dotsb dotsm dotso dotsi hdots") | {*"…⋯⋮⋱"}

# What is left of a sign once its synonyms are merged.
SIGNS = _spellings(
    {
        "+": "+",
        "-": "- − –",
        "(": r"( \lparen \lgroup",
        ")": r") \rparen \rgroup",
        "[": r"[ \lbrack",
        "]": r"] \rbrack",
        "{": r"\{ \lbrace",
        "}": r"\} \rbrace",
        "<": r"\langle ⟨ 〈",
        ">": r"\rangle ⟩ 〉",
        "|": r"| \vert ∣",
        "l|": r"\lvert",
        "r|": r"\rvert",
        "||": r"\| \Vert \parallel ‖ ∥",
        "l||": r"\lVert",
        "r||": r"\rVert",
        "mid": r"\mid",
        "'": "' ′ ’",
        "!": "!",
        ",": r", \&",
        ";": ";",
        ".": ".",
        "&": "&",
        "row": r"\\ \cr \newline",
        "over": r"\over",
        "forall": r"\forall ∀",
        "exists": r"\exists ∃",
        "gap": r"\quad \qquad \hfill \land \wedge",
        "space": r"\; \: \> ~ \enspace \thickspace \medspace \space",
    }
) | {"\\ ": "space"}

ELEMENTWISE = _spellings(
    {
        "log": "log ln",
        "sign": "sign sgn",
        "sigmoid": "sigmoid sigm expit logistic",
        "arctan": "arctan atan",
        "erf": "erf",
    }
) | {name: name for name in word_set("exp sqrt abs sin cos tan sinh cosh tanh softplus relu")}

# Keys are in lower case, with no spaces or hyphens.
OPERATORS = (
    ELEMENTWISE
    | _spellings(
        {
            "tr": "tr trace spur",
            "Var": "var variance",
            "Cov": "cov",
            "logsumexp": "logsumexp lse",
            "min": "min minimize minimise",
            "max": "max maximize maximise",
        }
    )
    | {
        name: name
        for name in word_set(
            "det logdet diag vec softmax arg argmin argmax inf sup lim rank nullity inv pinv"
        )
    }
)
OPERATOR_COMMANDS = {"\\" + word: name for word, name in OPERATORS.items()} | _spellings(
    {
        "sum": r"\sum ∑",
        "prod": r"\prod ∏",
        "int": r"\int ∫",
        "iint": r"\iint ∬",
        "iiint": r"\iiint",
        "oint": r"\oint",
        "nabla": r"\nabla \grad \gradient \triangledown \bigtriangledown ∇",
        "partial": r"\partial ∂",
        "d": r"\dd \differential",
        "tr": r"\Tr",
        "Var": r"\Var",
        "Cov": r"\Cov",
    }
)
OPERATOR_COMMANDS |= {
    name: name[1:] for name in command_set("arcsin arccos cot sec csc coth dim ker deg lg gcd")
}
# Functions with no rules of their own, which are read as arbitrary.
NAMED_FUNCTIONS = command_set("Pr")
# Short runs of plain letters that name a function before a bracket, as in a program.
CALLED_WORDS = word_set(
    "mean std sum norm sec csc cot sech csch coth arcsin arccos arctanh erfc gelu GELU silu SiLU"
    " Pr KL SD sd Cor Beta Gamma Bin Binom Bern Ber Pois Unif Geom MVN"
    " arcsinh arccosh clip clamp expm logm sqrtm floor ceil round gcd SE"
)

# Runs of plain letters that are one name, and not a product.
PLAIN_NAMES = word_set(
    "RSS SSE SSR SST TSS ESS MSE RMSE NLL ELBO const Bias bias loss Loss cost Cost logit span"
    " proj corr Corr"
)
LABELS = word_set("old new opt MAP MLE OLS GLS WLS ML LS ridge true best")

IGNORED = command_set(
    ", ! - / displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag"
    " thinspace negthinspace negmedspace negthickspace allowbreak nobreak displaybreak relax"
    " strut mathstrut hline hdashline centering qedhere qed square blacksquare Box checkmark"
    " tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge pause protect"
    " noindent unboldmath xspace"
) | {" ", "\u200b", "\u2061", "\u2062", "\ufeff", "$"}
IGNORED_WITH_ARGUMENT = command_set("color phantom vphantom hphantom vspace cline noalign footnote")
# Commands that only decorate their last argument, with the number of arguments before it.
WRAPPERS = dict.fromkeys(
    command_set(
        "boxed Aboxed fbox cancel bcancel xcancel smash mathop mathrel mathbin mathord mathopen"
        " mathclose mathclap mathllap mathrlap ensuremath alert lefteqn shoveleft shoveright"
        " substack hl bbox only onslide uncover visible underbrace overbrace underbracket"
        " overbracket"
    ),
    0,
) | dict.fromkeys(command_set("textcolor mathcolor colorbox cancelto scalebox raisebox"), 1)
SIZERS = command_set("left right middle mleft mright") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
FRACTIONS = command_set("frac dfrac tfrac cfrac nicefrac sfrac flatfrac")
# The paired delimiters of the physics package.
FENCES = {
    r"\norm": ("l||", "r||"),
    r"\abs": ("l|", "r|"),
    r"\expval": ("<", ">"),
    r"\ev": ("<", ">"),
    r"\pqty": ("(", ")"),
    r"\bqty": ("[", "]"),
    r"\vqty": ("l|", "r|"),
    r"\Bqty": ("{", "}"),
    r"\qty": ("{", "}"),
}
DERIVATIVES = _spellings({"partial": r"\pdv \partialderivative \pderivative", "d": r"\dv \odv"})

# Known commands whose mathematics is not checked.
OUT_OF_SCOPE = command_set(
    "pm mp lfloor rfloor lceil rceil cup cap bigcup bigcap setminus"
    " emptyset varnothing oplus bigoplus bigotimes mod bmod pmod lor vee neg lnot angle Re Im"
    " # backslash laplacian curl order limsup liminf"
) | {*"?±"}

# Letters that are a number, or else the sign of a small change in what follows.
VARIATIONS = ("d", "\\delta")
INDEX_LETTERS = frozenset([*"ijklmnt", "\\ell"])
# Letters that are a number unless the text shows otherwise, and letters that name functions.
SCALAR_LETTERS = frozenset("ijkmntN") | command_set("lambda alpha eta gamma sigma tau rho pi kappa")
FUNCTION_LETTERS = frozenset("fghpq") | command_set("ell phi varphi psi")
