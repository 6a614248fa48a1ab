"""Suffix rules that give a word's part of speech, case and base form in each language."""

import re
from dataclasses import dataclass
from typing import Literal

from vihje.text.languages.language import word_set

WordClass = Literal["noun", "adjective", "verb", "other"]


class Rule:
    """A pattern for the end of a word, and the strings that may replace it."""

    def __init__(self, pattern: str, *replacements: str) -> None:
        self.pattern = re.compile(f"(?:{pattern})$")
        self.replacements = replacements

    def apply(self, word: str) -> list[str]:
        if not self.pattern.search(word):
            return []
        return [self.pattern.sub(replacement, word, 1) for replacement in self.replacements]


ALL, NONE = Rule(""), Rule("(?!)")


@dataclass(frozen=True)
class Endings:
    # The first rule that fits a lemma gives its class. If the rule has replacements, one of them
    # must make a form of the same lemma: only a verb has an infinitive, only a noun a plural.
    classes: tuple[tuple[WordClass, Rule], ...]
    marked: Rule  # an ending that is set off by a mark or by capitals, as in `UPM:n`
    # How to undo the inflection of a name that the dictionary lacks, the likeliest way first.
    names: tuple[Rule, ...] = ()
    whole_names: frozenset[str] = frozenset()  # names that only look inflected
    inflected: Rule = ALL  # the forms of a common noun that are worth looking up
    inflected_name: Rule = NONE  # the forms of a name that are worth looking up
    participles: tuple[Rule, ...] = ()  # give the nominative of a participle
    cases: tuple[Rule, ...] = ()  # an adjective agrees with a noun that first fits the same rule
    verb_forms: Rule = NONE  # noun-like verb forms, and how to get another form of the verb
    attribute: Rule = NONE  # the forms in which a noun modifies the next one
    plural: Rule = NONE  # forms in the plural, which a name keeps
    plurals: tuple[Rule, ...] = ()  # give a lemma's possible plurals


_FI_LOCAL = "ss[aä]|st[aä]|ll[aä]|lt[aä]|lle|ksi"
_FI_WEAK = f"n|{_FI_LOCAL}"  # the cases that take a stem's weak grade
_FI_ILLATIVE = "aan|een|iin|oon|uun|yyn|ään|öön|h[aeiouyäö]n"
_FI_CONSONANT = "[b-df-hj-np-tv-xz]"

FINNISH = Endings(
    classes=(
        ("verb", Rule("[aä]", "essa", "essä")),
        ("verb", Rule("e[aä]", "iessa", "iessä")),
        ("verb", Rule("hd[aä]|tt(?:aa|ää)|^mennä")),
        ("noun", Rule("minen|(?:^|[sn])nainen|hevonen|hyönteinen|pakolainen|kansalainen|uutinen")),
        ("noun", Rule("viranomainen|aamiainen|aikuinen|eläkeläinen|vihollinen|sohva|latva|hiiva")),
        ("noun", Rule("^(?:..?|lai|päi|rou|rii|ras|kas|tai|dii)v[aä]|(?:kuva|laiva|päivä|rouva)")),
        ("noun", Rule("rasva|vaiva|ystävä|tehtävä|kanava|haava|kaava|korva|turva|vauva")),
        ("noun", Rule("idea|komitea|juttu|kettu|lettu|olut|lampi|lista|valta|tieto|etu|katu|satu")),
        ("adjective", Rule("inen|v[aä]|t[oö]n|e[aä]|mpi|[lns][uy]t|tt[uy]|[^aeiouyäö]t[uy]")),
        ("adjective", Rule("^(?:uusi|vanha|suuri|pieni|iso|nuori|vapaa|pyhä|musta|kylmä|pitkä)")),
        ("adjective", Rule("^(?:lyhyt|hyvä|huono|paras|suurin|kaunis|terve|köyhä|raskas|avoin)")),
        ("adjective", Rule("^(?:korkein|ylin|laaja|puhdas|kallis|helppo|suora|syvä|hauska|kiva)")),
        ("noun", Rule("", "na", "nä")),
        ("noun", Rule("in", "imet")),
        ("other", Rule(f"{_FI_LOCAL}|sti|itse|tt[aä]|kin|oin|[aä]in|sin|{_FI_ILLATIVE}|ten")),
    ),
    marked=Rule(f"[:'’][a-zäö]*(?<!['’]s)|(?<=[A-ZÄÖ]{{3}})i?(?:{_FI_WEAK})", ""),
    names=(
        Rule("nen|[^aeiouyäök]sen|[^aeiouyäö]son|[ts]ion", r"\g<0>"),
        Rule("[^aeiouyäö]man|mann|[^aeiouyäö]ton|stein|gren", r"\g<0>"),
        Rule(f"(?<=[aeiouyäö])(?:se(?:{_FI_WEAK}|en))", "nen", "se"),
        Rule(f"(?<=[aeiouyäö])kse(?:{_FI_WEAK}|en)", "s"),
        Rule(f"(?<={_FI_CONSONANT})i(?:{_FI_WEAK}|in|n[aä])", "", "i"),
        Rule(
            "(?<=[b-dfghjpsvxz])i[aä]|(?<=[nrsc][kt])i[aä]|(?<=[eo][kn]|lt)ia|(?<=[k-t])iä", "", "i"
        ),
        Rule(r"([aeiouyäö])\1n|(?<=[aeiouyäö]{2})h[aeiouyäö]n", r"\1"),
        Rule(f"(?<=[aeiouyäö])(?:{_FI_WEAK})", ""),
        Rule("(?<=a)a|(?<=ä)ä|(?<=[ouyö])[aä]|(?<=[bcgkpt]le)a|(?<=[bi]e)a", ""),
    ),
    whole_names=word_set("""
        Alain Alan Allen Amazon American Austin Benjamin Berlin Biden Brian Brooklyn Canon Chaplin
        Christian Colin Darwin Dublin Dylan European Franklin Gordon Green Helen Iran Ivan Johan
        Jonathan Jordan Justin Karen Karin Katrin Kevin Kristian Kristin Lenin LinkedIn London
        Marin Martin Morgan Nikon Nissan Open Orion Putin Queen Reagan Robin Ryan Sean Sebastian
        Simon Stalin Stefan Sten Susan Sven Telia Union Volkswagen Wien
    """),
    inflected_name=Rule("[aeiouyäö][nt]|[aä]|lle|ksi"),
    participles=(
        Rule("^([^aou]*)ne[ei].*", r"\1nyt"),
        Rule("ne[ei].*", "nut"),
        Rule("imm[aäi].*", "in"),
    ),
    cases=tuple(
        map(Rule, (*_FI_LOCAL.split("|"), "ns[aä]", "n[aä]", _FI_ILLATIVE, "n", "t", "[aä]"))
    ),
    verb_forms=Rule("m(?:aan|ään|[aä](?:ss|st|ll|tt)[aä])", "vat", "vät"),
    attribute=Rule("n"),
    plural=Rule(f"t|i(?:{_FI_LOCAL}|in|hin|t[aä])|(?<=...)(?:i|j|id|[st]t)en"),
    plurals=(
        Rule("nen", "set"),
        Rule("[uy]t", "eet"),
        Rule("", "t", "et"),
        Rule("s", "kset"),
        Rule("i", "et"),
        Rule("[kpt]([aeiouyäö])", r"\1t", r"d\1t", r"n\1t", r"v\1t", r"g\1t", r"l\1t"),
    ),
)

_ET_CASES = "sse|st|le|lt|ks|s|l"  # in the other four cases an adjective stays in the genitive
_ET_CONSONANT = "[b-df-hj-np-tv-xzšž]"

ESTONIAN = Endings(
    classes=(
        ("noun", Rule("ma", "male", "maga")),
        ("verb", Rule("ma")),
        ("noun", Rule("mine|lane|inimene|naine|hobune|aine|hoone|kõne|laine|tunne|anne")),
        ("noun", Rule("päev|laev|kasv|rasv|kõrv|arv|järv|talv|sarv|pilv|tiiv|liiv|trahv|värv")),
        ("noun", Rule("allik|saadik|volik|^valik|istu|õhtu")),
        ("adjective", Rule("ne|lik|[aeiu]v|tu|[ndt]ud")),
        ("adjective", Rule("^(?:uus|vana|suur|väike|noor|vaba|püha|must|valge|kõrge|pikk|hea)")),
        ("adjective", Rule("^(?:halb|parim|suurim|suurem|parem|tähtis|puhas|raske|kerge)")),
        ("noun", Rule("", "ga", "iga", "aga", "uga", "ega")),
        ("other", Rule("lt|sti|ti|ks|si|gi|ki|le|st|des|mata|sse|[aeiu]l")),
    ),
    marked=Rule(
        f"(?:['’]|(?<=[A-ZÄÖÜÕ0-9])-|(?<=[A-ZÄÖÜÕ]{{2}}))[iaeu]?(?:{_ET_CASES}|ga|d|t)?", ""
    ),
    names=(
        Rule(r"^.{,4}|ski|chi|shi", r"\g<0>"),
        Rule(f"(?<={_ET_CONSONANT})i(?:{_ET_CASES}|ga|t)?", "", "i"),
        Rule("(?<=[aeiou])(?:sse|st|le|lt|ks|ga)", ""),
        Rule("(?<=...[aou])l", ""),
    ),
    whole_names=word_set("""
        Audi Berlusconi Birgit Boris Chris Davis Denis Doris Ferrari Francis Harris Helsingi Kadri
        Katri Lauri Lewis Louis Madis Margit Maris Marit Miami Paris Saudi Suzuki Tõnis
    """),
    inflected_name=ALL,
    participles=(Rule(f"(?<=[aeiu]v)a(?:{_ET_CASES}|d|t)?", ""),),
    cases=(*map(Rule, _ET_CASES.split("|")), Rule("d"), Rule("t")),
    verb_forms=Rule("(?<=i)s", "sime"),
    attribute=Rule("[aeiu]"),
    plural=Rule(f"d|[dt]e(?:{_ET_CASES}|ga|ni|na|ta)?"),
    plurals=(Rule("ne", "sed"), Rule("", "ad", "d", "id", "ud", "ed"), Rule("k", "gid", "gad")),
)

SWEDISH = Endings(
    classes=(
        ("noun", Rule("a", "orna")),
        ("verb", Rule("", "nde", "ende")),
        ("adjective", Rule("", "are", "aste")),
        ("adjective", Rule("isk|lig|ell|[a-zåäö]{3}bar|nsk")),
        ("other", Rule("ligen|vis|igt|ande")),
    ),
    marked=Rule(":.*", ""),
    verb_forms=Rule("(?<=r)ar", "ade"),
    names=(Rule("(?<![su])s(?<!fors)", ""),),
    whole_names=word_set(
        "Anders Andreas Borås Hans Jonas Lars Mats Niklas Nils Paris Thomas Tomas"
    ),
)

ENGLISH = Endings(
    classes=(
        ("noun", Rule("y", "ies")),
        ("adjective", Rule("e?", "est")),
        ("adjective", Rule("[a-z]{3}(?:al|ous|ive|ble|ic|ful|less|ish|ary|ian)")),
        ("other", Rule("ly")),
        ("noun", Rule("tion|sion|ment|ness|ism|ship|[ae]nce|ure")),
        ("verb", Rule("(?:[a-z]{2}i[sz]e|ify|[a-z]{3}ate|ude|ide|ve|ume|ire|ain|ect|ore|ppen)")),
    ),
    marked=Rule("['’]s?", ""),
    verb_forms=Rule("(?<!e)ed", "ing"),
    attribute=Rule("[^s]"),
    inflected=Rule("(?<!ic)s|men|children"),
)

ENDINGS = {"fi": FINNISH, "et": ESTONIAN, "sv": SWEDISH, "en": ENGLISH}
