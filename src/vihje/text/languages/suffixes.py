"""How to get from a form that the dictionary lacks or misreads to forms that it knows."""

from vihje.text.languages.endings import Rule
from vihje.text.languages.organisations import INFLECTIONS

_POSSESSIVE = "ni|si|ns[aä]|mme|nne"
_LOCAL = "s[st][aä]|l[lt][aä]|lle|ksi"

# Each takes off a clitic or a possessive suffix, the outermost first.
CLITICS = {
    "fi": (
        Rule("(?<=...)(?:kin|kaan|kään|han|hän)", ""),
        Rule(f"(?<=..[aeiouyäö])(?:{_POSSESSIVE})", "", "n"),
        Rule("(?<=[slntijoeuyö][aä])[aä]n|(?<=lle)en", ""),
    ),
    "et": (Rule("(?<=...)[gk]i", ""),),
}
# Each gives other cases of the same stem, which are seldom forms of another word too.
OTHER_CASES = {
    "fi": (
        Rule(f"(?<=.[aeiouyäö])(?:n|t|{_LOCAL})", "lle", "ksi"),
        Rule(f"(?<=..[oöuy])i(?:{_LOCAL})", "lle"),
        Rule(f"(?<=...)ei(?:{_LOCAL})", "ille"),
        Rule("(?<=..)teen", "den"),
        Rule("(?<=..)j[aä]", "jen"),
        Rule("(?<=..)(?:i?den|[ij]en|ine)", "ina", "inä"),
    ),
    "et": (Rule("(?<=.[aeiou])(?:sse|st|le|lt|ks|ga|ni|na|ta|s|l|d)?", "ga", "sse"),),
}
# Each gives what may be the lemma itself. Too many short Estonian words would pass for one.
STEMS = {
    "fi": (
        *INFLECTIONS["fi"],
        Rule("(?<=...[aeiouyäö])t", ""),
        Rule(f"(?<=[aeiouyäö][uy])(?:de(?:t|n|{_LOCAL})|teen|ksi(?:[aä]|[ei]n|{_LOCAL}))", "s"),
    )
}
