"""Reading saved pages, and so any page."""

import quopri
from datetime import date

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plaudit.errors import PlauditError
from tests.collect.shop import (
    REVIEWER,
    json_ld,
    microdata,
    microdata_product,
    page,
    product,
    review,
)


@pytest.fixture
def gather(tmp_path):
    """Collect in this process, which can be done as long as nothing is crawled."""
    from plaudit.collect.collecting import collect_reviews

    def run(*sources, profile=None, output="out.parquet"):
        if profile and "=" in profile:
            (tmp_path / "shop.toml").write_text(profile, "utf-8")
            profile = str(tmp_path / "shop.toml")
        options = {"delay": 0, "max_pages": 1, "restart": False, "note": run.notes.append}
        collect_reviews(list(map(str, sources)), tmp_path / output, profile_name=profile, **options)
        return pl.read_parquet(tmp_path / output)

    run.notes = []
    return run


@pytest.fixture
def read(gather, tmp_path):
    def run(*pages, suffix=".html", **options):
        (tmp_path / "saved").mkdir(exist_ok=True)
        for number, html in enumerate(pages):
            body = html.encode() if isinstance(html, str) else html
            (tmp_path / "saved" / f"page {number}{suffix}").write_bytes(body)
        return gather(tmp_path / "saved", **options)

    return run


def pan(*reviews):
    return json_ld({"@type": "Product", "name": "Pan", "review": list(reviews)})


@pytest.mark.parametrize(
    "html",
    [
        pan(review("Good")),
        json_ld(review("Good", itemReviewed={"@type": "Thing", "name": "Pan"})),
        json_ld({"@type": ["schema:Product"], "name": "Pan", "reviews": review("Good")}),
        json_ld(
            {
                "@graph": [
                    {"@type": "Product", "@id": "#pan", "name": "Pan"},
                    {"@type": "Product", "@id": "#cup", "name": "Cup"},
                    review("Good", itemReviewed={"@id": "#pan"}),
                ]
            }
        ),
        pan({"@id": "#1"}) + json_ld(review("Good", **{"@id": "#1"})),
        pan({"description": {"@value": "Good"}, "reviewRating": {"ratingValue": "5,0"}}),
        page("Pan", json_ld(review("Good"))),
        '<script type="application/ld+json">{"broken</script>' + pan(review("Good")),
        microdata_product("Pan", microdata("Good", 5)),
        microdata_product("Pan", microdata(f'Good <i itemprop="author">{REVIEWER}</i>', 5)),
        pan(review("Good")) + microdata_product("Pan", microdata("Good", 5)),
        pan(review("Good")) * 2,
        pan(review("Good", name=REVIEWER)),
        pan(review("Good", name=f"Review by {REVIEWER}")),
    ],
    ids=range(14),
)
def test_the_shapes_of_schema_org(read, html):
    assert read(html).drop("date").rows() == [("Good", None, 5, "Pan")]


@pytest.mark.parametrize(
    ("rating", "stars"),
    [
        ({"ratingValue": "4.5"}, 4.5),
        ({"ratingValue": 4, "bestRating": 5, "worstRating": 0}, 4),
        ({"ratingValue": 5, "bestRating": 10, "worstRating": 0}, 3),
        ({"ratingValue": "4", "bestRating": "10"}, pytest.approx(7 / 3)),
        ({"ratingValue": 75, "bestRating": 100}, 4),
        ({"ratingValue": "80%"}, 4.2),
        ({"ratingValue": 4, "bestRating": "many"}, 4),
        ({"ratingValue": 0}, None),
    ],
)
def test_ratings_are_put_on_five_stars(read, rating, stars):
    assert read(pan(review("Good", reviewRating=rating)))["stars"][0] == stars


def test_a_scale_and_a_date_order_are_inferred_across_pages(read, gather):
    reviews = read(
        pan(review("Poor", 1, datePublished="03/04/2024")),
        pan(
            review("Fine", 10, datePublished="25/04/2024"),
            review("So-so", 7, datePublished="Today"),
        ),
    )
    assert reviews["stars"].to_list() == [1, 5, pytest.approx(11 / 3)]
    assert reviews["date"].to_list() == [date(2024, 4, 3), date(2024, 4, 25), None]
    assert "1-10" in gather.notes[0] and "'Today'" in gather.notes[1]


def test_people_who_write_the_same_are_all_kept(read):
    anonymous, ann, bo = (review("好评", author=name) for name in ("匿名", "Ann", "Bo"))
    assert len(read(pan(anonymous, anonymous, ann), pan(ann, bo))) == 4


def test_text_stays_as_it_was_written(read):
    html = pan(review("Fish &amp; chips<br/>3 < 4 &copy <img src=x> HALF")).replace(
        "HALF", "\\ud83d"
    )
    assert read(html)["text"][0] == "Fish & chips\n3 < 4 &copy <img src=x>"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("とても使いやすくて、毎朝お茶をいれています。", "cp932"),
        ("这个水壶烧水很快,声音也不大。", "gb18030"),
    ],
)
def test_an_undeclared_encoding(read, text, encoding):
    assert read(pan(review(text)).encode(encoding))["text"][0] == text


@pytest.mark.parametrize(
    "odd",
    [
        "<div itemscope itemprop=a>" * 3000,
        "<div itemscope itemprop=a>" * 20 + "<i itemprop=b>x</i>" * 10_000,
        f'<script type="application/ld+json">{"[" * 99_000}</script>',
    ],
    ids=["deep", "deep and wide", "json-ld"],
)
def test_data_nested_past_the_limit_is_passed_over_aloud(read, gather, odd):
    assert len(read(pan(review("Good")) + odd)) == 1
    assert "past the limits" in gather.notes[0]


def amazon(name, stars, day, title, body, hook="review-star-rating", id="R1"):
    return f"""<html><title>Amazon</title><h1><a data-hook="product-link">{name}</a></h1>
    <li id="{id}" data-hook="review"><span class="a-profile-name">{REVIEWER}</span>
      <a data-hook="review-title" href="/r"><i data-hook="{hook}">
        <span class="a-icon-alt">{stars}</span></i> <span>{title}</span></a>
      <span data-hook="review-date">{day}</span>
      <span data-hook="review-body"><span class="cr-original-review-content">{body}</span>
        <span class="cr-translated-review-content">A translation</span>
        <div class="a-expander-header">Read more</div></span></li>"""


@pytest.mark.parametrize("profile", ["amazon", None])
def test_saved_amazon_pages(read, gather, profile):
    day = "Reviewed in the United States on March 5, 2024"
    english = amazon("Kettle", "4.0 out of 5 stars", day, "Quick", "Boils fast.<br>A bit loud.")
    japanese = amazon(
        *("急須", "5つ星のうち2.0", "2024年3月6日に日本でレビュー済み", "残念", "蓋が割れた。"),
        hook="cmps-review-star-rating",
    )
    login = page("Sign in", "<input type=password>")
    assert read(english, japanese, english, login, profile=profile).rows() == [
        ("Boils fast.\nA bit loud.", "Quick", 4, date(2024, 3, 5), "Kettle"),
        ("蓋が割れた。", "残念", 2, date(2024, 3, 6), "急須"),
    ]
    assert "page 3.html is a login page" in gather.notes[0]


def test_a_single_file_archive(read):
    head = (
        "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=cut\n\n--cut\n"
        "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
    )
    body = quopri.encodestring(pan(review("軽くて良い")).encode())
    assert read(head.encode() + body + b"\n--cut--\n", suffix=".mhtml")["text"][0] == "軽くて良い"


def test_pages_are_read_in_counting_order_without_their_parts(read, tmp_path):
    (tmp_path / "saved/page 0_files").mkdir(parents=True)
    (tmp_path / "saved/page 0_files/advert.html").write_text(product("Advert"))
    names = [f"Pan {number}" for number in range(11)]
    assert read(*map(product, names))["product"].to_list() == names


def test_stars_that_are_counted_and_short_twins_on_two_pages(read):
    pages = (f"<li><b>{name}</b><i class=on></i><i class=on></i><i></i><p>Meh</p>" for name in "AB")
    reviews = read(*pages, profile='review = "li"\ntext = "p"\ncount_stars = ".on"')
    assert reviews["stars"].to_list() == [2, 2]


@pytest.mark.parametrize(
    ("profile", "said"),
    [
        ("rakuten", "There is no profile rakuten"),
        ("text = ", "In the profile"),
        ('txet = "p"', "no key `txet`"),
        ('next = "a["', "no CSS selector"),
        ("next = 3", "no CSS selector"),
        ('text = "p"', "give both"),
        ('url = "category/{id}"', "`url` must"),
        ('scale = "lots"', "as a scale"),
        ('date_order = "any"', "dmy, mdy, ymd"),
    ],
)
def test_a_bad_profile_is_refused(read, profile, said):
    with pytest.raises(PlauditError, match=said):
        read(product("Pan"), profile=profile)


def test_bad_input_is_refused_before_any_request(gather, open_shop, tmp_path):
    shop = open_shop({})
    for sources, options, said in [
        ([], {}, "Give the address"),
        (["12345"], {}, "for a bare id"),
        ([tmp_path], {}, "holds no saved page"),
        ([f"ftp://{shop.address}/"], {}, "must start with http"),
        ([f"http://me:secret@{shop.address}/"], {}, "no user name"),
        ([shop.url], {"profile": "amazon"}, "saved pages only"),
        ([shop.url], {"output": "out.pdf"}, "End its name"),
        ([shop.url], {"output": "missing/out.xml"}, "no folder"),
    ]:
        with pytest.raises(PlauditError, match=said):
            gather(*sources, **options)
    assert shop.hits == []


def test_no_shape_of_data_breaks_the_reader():
    from scrapy.http import HtmlResponse

    from plaudit.collect.links import Links
    from plaudit.collect.page import Page
    from plaudit.collect.profile import Profile

    keys = "@type @id @value review reviewBody reviewRating ratingValue bestRating name author url"
    leaves = st.sampled_from([None, True, 4, "", "Review", "Product", "#a", "http://[", "(", "\0"])
    shapes = st.recursive(
        leaves,
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(keys.split()), inner),
    )

    @settings(max_examples=150)
    @given(shapes)
    def check(data):
        body = (json_ld(data) + pan(review("Good"))).encode()
        read = Page(HtmlResponse("http://127.0.0.1/pan", body=body), Profile())
        assert "Good" in [each.text for each in read.reviews().values()]
        assert all(url.startswith("http://127.0.0.1/") for url, *_ in Links(read).onward("listing"))

    check()
