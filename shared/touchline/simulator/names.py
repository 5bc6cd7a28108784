"""Invented names. Surnames, towns and countries are put together from made-up syllables."""

from dataclasses import dataclass
from math import prod

import numpy as np

from touchline.kernels import Integers

Syllables = tuple[str, ...]


def _split(choices: str) -> Syllables:
    return tuple(choices.split(","))


_STEMS = _split(
    "Ald,Arv,Balv,Belm,Brez,Brond,Cald,Cerv,Crasm,Dalv,Delk,Dorv,Drem,Elv,Esk,Falm,Fend,Frask,"
    "Galm,Gors,Grev,Halb,Hesk,Ilv,Isk,Jarn,Jolv,Kalm,Kesv,Kreld,Lanv,Lesk,Lorv,Mesk,Merz,Morl,"
    "Nald,Nesv,Olm,Orv,Palv,Perl,Quelv,Ralm,Resk,Rulv,Salb,Selk,Storv,Talv,Tesk,Trelm,Ulv,Urd,"
    "Valm,Vesk,Vrand,Welm,Zalv,Zerb"
)
_LINKS = _split("an,ar,el,en,er,il,in,ol,or,ur")
_COUNTRY_ENDINGS = _split("ia,land,mark,a,ay,esia")
_LEAGUE_TITLES = _split("Crown League,Liga Mayor,Elite Series,Prva Divizia,Ligue d'Honneur")

NAMESAKE_SHARE = 0.01
"""Players named after an earlier one, since real searches meet namesakes."""


@dataclass(frozen=True)
class _Tongue:
    given_names: Syllables
    surname_endings: Syllables
    town_endings: Syllables
    club_styles: Syllables


_TONGUES = (
    _Tongue(
        _split("Alfie,Archie,Callum,Ciarán,Dean,Elliot,Ewan,Finlay,Gareth,Harvey,Isaac,Jonah,"
               "Kieran,Lewis,Miles,Nathan,Oliver,Owen,Reece,Rhys,Seán,Theo,Toby,Wesley"),
        _split("son,by,ton,wood,ley,ford,ick,worth,shaw,s"),
        _split("mouth,wick,bury,field,pool,ham"),
        _split("{} United,{} Town,{} Rovers,{} Athletic,{} City,{} Wanderers"),
    ),
    _Tongue(
        _split("Adrián,Álvaro,André,Bruno,Caio,César,Dário,Diego,Fábio,Gonçalo,Héctor,Iker,"
               "Iñigo,João,Joaquín,Mateo,Nuno,Óscar,Pablo,Raúl,Rubén,Simão,Tiago,Tomás"),
        _split("ez,o,es,eira,ón,ado,iño,ães,illa,as"),
        _split("osa,ejo,ares,ença,illo,ada"),
        _split("Atlético {},Deportivo {},{} CF,Unión {},Sporting {},CD {}"),
    ),
    _Tongue(
        _split("Aksel,Anders,Björn,Eirik,Emil,Espen,Filip,Gustav,Håkon,Henrik,Jens,Jörg,"
               "Jürgen,Kasper,Lasse,Magnus,Mats,Nils,Oskar,Rasmus,Søren,Sven,Torben,Viggo"),
        _split("sen,berg,ström,gaard,qvist,mann,lund,bø,dahl,er"),
        _split("borg,stad,vik,havn,sund,bäck"),
        _split("{} IF,{} BK,SV {},FC {},{} SK,Viktoria {}"),
    ),
    _Tongue(
        _split("Andrej,Bartosz,Bojan,Çağan,Damir,Dušan,Emre,Goran,İlker,Ivo,Jakub,Jiří,"
               "Kamil,Łukasz,Marek,Matěj,Miloš,Oğuz,Pavel,Radek,Stjepan,Tomáš,Vuk,Željko"),
        _split("ić,ov,ski,ek,enko,oğlu,escu,ák,ević,ik"),
        _split("grad,ovo,ice,ava,opol,in"),
        _split("Dinamo {},FK {},Lokomotiv {},NK {},Sloga {},{}spor"),
    ),
    _Tongue(
        _split("Adama,Amadou,Anis,Aurélien,Bakary,Benoît,Cédric,Chidi,Émile,Étienne,Farid,Gaël,"
               "Idrissa,Ismaël,Jérôme,Kofi,Loïc,Maël,Moussa,Noé,Rémi,Sékou,Yanis,Youssef"),
        _split("eau,ier,é,ard,ou,et,ois,ot,ini,aoui"),
        _split("ville,court,ac,mont,ières,oux"),
        _split("AS {},Olympique {},Racing {},Stade {},US {},Étoile {}"),
    ),
)  # fmt: skip


def country_names(rng: np.random.Generator, count: int) -> list[str]:
    return ["".join(parts) for parts in _distinct(rng, count, _STEMS, _LINKS, _COUNTRY_ENDINGS)]


def league_name(country: int, country_name: str) -> str:
    return f"{country_name} {_LEAGUE_TITLES[country % len(_LEAGUE_TITLES)]}"


def club_names(rng: np.random.Generator, countries: Integers) -> list[str]:
    """A name for a club in each of these countries. No two are alike: window lists need that."""
    names = np.empty(len(countries), object)
    for index, tongue in enumerate(_TONGUES):
        clubs = np.flatnonzero(countries % len(_TONGUES) == index)
        drawn = _distinct(rng, len(clubs), tongue.club_styles, _STEMS, _LINKS, tongue.town_endings)
        names[clubs] = [style.format("".join(town)) for style, *town in drawn]
    return list(names)


def player_names(rng: np.random.Generator, countries: Integers) -> list[str]:
    """A name for a player from each of these countries."""
    names = np.empty(len(countries), object)
    for index, tongue in enumerate(_TONGUES):
        players = np.flatnonzero(countries % len(_TONGUES) == index)
        given, stem, link, ending = (
            rng.choice(np.array(choices, object), len(players))
            for choices in (tongue.given_names, _STEMS, _LINKS, tongue.surname_endings)
        )
        names[players] = given + " " + stem + link + ending
        namesakes = np.flatnonzero(rng.random(len(players)) < NAMESAKE_SHARE)
        names[players[namesakes]] = names[players[namesakes - 1]]
    return list(names)


def _distinct(rng: np.random.Generator, count: int, *parts: Syllables) -> list[Syllables]:
    """``count`` different ways to take one choice from each part."""
    shape = [len(choices) for choices in parts]
    picks = np.unravel_index(rng.choice(prod(shape), count, replace=False), shape)
    chosen = (np.array(choices)[pick].tolist() for choices, pick in zip(parts, picks, strict=True))
    return list(zip(*chosen, strict=True))
