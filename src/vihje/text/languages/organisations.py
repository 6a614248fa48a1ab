"""What Finnish and Estonian do with the names of organisations. All of it is in lower case."""

from vihje.text.languages.endings import Rule
from vihje.text.languages.language import listed

_ET = "sse|st|le|lt|ks|ga|ni|na|ta|s|l|t|d"
_FI = "ss[aä]|st[aä]|ll[aä]|lt[aä]|lle|ksi|n"
_FI_GRADES = {"nn": "nt", "ll": "lt", "rr": "rt", "mm": "mp", "ng": "nk", "d": "t", "v": "p"}

# Every way to undo the inflection of a name. Most guesses are no name, and so match nothing.
INFLECTIONS = {
    "et": (
        Rule(f"(?<=[aeiouy])(?:{_ET})", ""),
        Rule(f"(?<![aiou])[aeiu](?:{_ET})?", ""),
        Rule(f"se(?:{_ET})?", "ne"),
        Rule(f"([kpt])[aiu](?:{_ET})?", r"\1\1"),
        Rule(f"gi(?:{_ET})?", "k"),
        Rule(f"di(?:{_ET})?", "t"),
    ),
    "fi": (
        Rule(f"(?<=[aeiouyäö])(?:{_FI}|n[aä]|t?[aä])?(?:kin|k[aä][aä]n)?", ""),
        Rule(f"i(?:{_FI}|n[aä]|[aä]|in)", ""),
        Rule(r"([aeiouyäö])h?\1n", r"\1"),
        Rule(f"k?s(?:e(?:{_FI}|en)|t[aä])", "nen", "s"),
        Rule(f"([kpt])([aeiouyäö])(?:{_FI})", r"\1\1\2"),
        *(
            Rule(f"{weak}([aeiouyäö])(?:{_FI})", rf"{strong}\1")
            for weak, strong in _FI_GRADES.items()
        ),
    ),
}

HOME = {"et": listed("eesti"), "fi": listed("suomen")}
BRANCH = listed("filiaal sivuliike")
# Words that a name sheds in the news: at its end, and at its beginning.
TAILS = listed("""
    eesti estonia estonian suomi finland baltic baltics baltikum balti nordic international grupp
    group grupi holding holdings konserni yhtymä yhtiöt corporation company fc
""")
TRADES = listed("""
    advokaadibüroo õigusbüroo audiitorbüroo arhitektuuribüroo arhitektibüroo inseneribüroo
    reisibüroo kinnisvarabüroo ehitusfirma kirjastus hotell restoran kohvik teater teaduskeskus
    erakond spordiklubi jalgpalliklubi korvpalliklubi klubi fc jk sk
    asianajotoimisto lakiasiaintoimisto tilitoimisto arkkitehtitoimisto insinööritoimisto
    mainostoimisto matkatoimisto kuljetusliike rakennusliike kustannusosakeyhtiö hotelli ravintola
""")
# How the names of public bodies end.
AGENCIES = tuple(
    sorted(
        listed("""
            amet ministeerium inspektsioon agentuur kantselei
            virasto ministeriö laitos hallinto valvonta yliopisto
        """)
    )
)
# How the words end that introduce a company's name, and those that follow it.
DESCRIPTIONS = tuple(
    sorted(
        listed("""
            firma ettevõte kontsern kett tootja müüja büroo agentuur operaator pank tööstus
            kindlustusselts kirjastus platvorm portaal restoran pakkuja korraldaja arendaja vedaja
            ehitaja
            yhtiö yritys konserni ketju valmistaja toimisto liike operaattori pankki ryhmä jätti
        """)
    )
)
BELONGINGS = tuple(
    sorted(
        listed("""
            juht juhataja juhatus nõukogu omanik direktor esindaja töötaja klient tehas aktsia
            käive kasum kahjum kauplus pankrot haldur müük leping võlg toode laen hange tootma
            johtaja hallitus omistaja työntekijä asiakas tehdas osake liikevaihto tulos konkurssi
            tappio myynti sopimus velka tuote laina urakka myymälä
        """)
    )
)

# Whose ministries and agencies are not those of the register, unless it is that country's own.
COUNTRIES = {
    "et": listed("eesti tallinn viro tallinna virolainen"),
    "fi": listed("soome helsingi suomi helsinki suomalainen"),
    "": listed("""
        afganistan ameerika armeenia austraalia austria belgia brasiilia briti bulgaaria egiptus
        gruusia hiina hispaania holland horvaatia iiri iirimaa iisrael india indoneesia inglise
        iraak iraan island itaalia jaapan kanada kasahstan keenia kenya korea kreeka küpros leedu
        liibanon liibüa läti mehhiko moldova nigeeria norra pakistan palestiina poola portugal
        prantsuse prantsusmaa rootsi rumeenia saksa saksamaa saudi serbia slovakkia suurbritannia
        süüria šveits taani tšehhi türgi ukraina ungari usa valgevene vene venemaa ühendriik
        berliin brüssel kiiev london minsk moskva pariis peking riia stockholm vilnius washington
        alankomaat australia brasilia britannia egypti espanja etelä-korea hollanti intia irak iran
        irlanti islanti israel italia itävalta japani kiina kreikka latvia liettua meksiko norja
        puola ranska romania ruotsi sveitsi syyria tanska turkki unkari valko-venäjä venäjä
        yhdysvallat berliini bryssel kiova lontoo moskova pariisi tukholma
        amerikkalainen kiinalainen norjalainen ruotsalainen saksalainen tanskalainen venäläinen
    """),
}
