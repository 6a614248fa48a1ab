"""English."""

from vihje.text.languages.language import Language, word_set

LANGUAGE = Language(
    code="en",
    name="english",
    aliases=word_set("eng englanti"),
    stop_words=word_set("""
        a about after again against all also although always among an and another any are as at
        be because been before between both but by can could did do does down during each either
        even ever every few first for from get give go good had has have he her here him his how
        however i if in into is it its just last least less like make many may me might more most
        much must my neither never new no nor not now of off often on once one only or other our
        out over own per rather said same say several shall she should since so some still such
        take than that the their them then there these they this those though three through thus
        to too two under until up upon us use very was we well were what when where whether which
        while who whom whose why will with within without would year yet you your
    """),
    abbreviations=word_set("""
        al approx cf dept dr e.g ed eds fig gen gov i.e jr mr mrs ms p pp prof rep sen sr st vol
        vs
    """),
    conjunctions=word_set("and or"),
    references=word_set("references bibliography"),
    keywords=word_set("keywords"),
    genres=word_set("thesis dissertation"),
    institutions=word_set("university faculty department programme"),
    compounds=False,
)
