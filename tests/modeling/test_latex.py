from modeling.latex import escape


def test_greek_letters_are_set_as_mathematics():
    assert escape("δ=0.2, λ_Δ") == r"$\delta$=0.2, $\lambda$\_$\Delta$"
