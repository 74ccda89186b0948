"""Wording that gives away page furniture, by where in a sentence it must stand."""

ANYWHERE = 1
AT_START = 2
AS_LABEL = 4  # Opens the sentence, followed by a colon or nothing. Takes its line with it.
AS_CREDIT = 8  # Anywhere, followed by a colon. Takes its line with it.
IN_SHORT = 16  # Anywhere in a short sentence.
AS_AGENCY = 32  # After a slash, as in a photographer's credit.

PHRASES = {
    ANYWHERE: """
        click here, sign up here, sign up now, subscribe here, subscribe now, to your inbox,
        in your inbox, our newsletter, our newsletters, our free, our daily, our weekly,
        all rights reserved, contributed to this report, contributed to this story,
        contributed to this article, contributed reporting, getty images, ap photo, file photo,
        scroll down for, we use cookies, site uses cookies, website uses cookies, accept cookies,
        our privacy policy, our cookie policy, our terms of, your browser, enable javascript,
        on your device, just watched, must watch, hide caption, toggle caption, image caption,
        media caption, image copyright, image source, continue reading, story continues,
        story continued, this article was, this article originally, this article first,
        this story was updated, this story has been, this article has been, this post has been,
        follow us on, like us on, follow him on, follow her on, reach him at, reach her at,
        email us, e mail to a friend, share this article, share this story, may not be published,
        earn a commission, affiliate links, a subscriber, views expressed, opinions expressed,
        thanks for reading, thank you for reading, pic twitter com, your ad blocker,
        for signing up, you can unsubscribe, pictured above, pictured below, pictured left,
        pictured right, pictured here, not pictured, brought to you by, promo code,
        see you tomorrow,
        see you next, have a great day, have a great weekend, here s what you need to know,
        here s what else you need, what s on the menu, this newsletter, this briefing,
        lire aussi, voir aussi, abonnez vous, lesen sie auch, lee también, читайте также
    """,
    AT_START: """
        sign up, subscribe, read more, read the full, read our, click, tap here, download the,
        download our, watch, listen to, check out, find out more,
        for more information, for more on, for more news, for more articles, for more stories,
        to contact the, reporting by, additional reporting, editing by, writing by, edited by,
        photo by, photograph by, written by, posted by, last updated, copyright, advertisement,
        good morning, good afternoon, good evening, good day, hello and welcome, hello everyone,
        hello there, hi there, hi everyone, welcome to, welcome back, that s all for,
        that s it for, that s all from, that s it from, until tomorrow,
        until next, if you would like to, media playback, this video, this content, read on,
        do you have a tip, do you have a photo, do you have a story, got a tip, got a story,
        get in touch, send us, send your, tell us, let us know, support our, join our, join us,
        get the latest, get our, get more, by signing up, by subscribing, by continuing,
        editor s note, a version of this, pictured, don t miss, try our, enjoy your, stay tuned,
        you may also, you might also, please enable, please log, please verify, here are the top,
        here are today s, here is your, here s your, here are your
    """,
    AS_LABEL: """
        related, related article, related articles, related story, related stories, related video,
        related content, more, more on this, read, read more, read also, also read, read next,
        see also, see more, watch, listen, video, photos, gallery, don t miss, contact,
        contributing, source, sources, correction, share, share this, like this, tags, email,
        full coverage, learn more, published, updated, recommended, advertisement, advert, ad,
        sponsored, sponsor, promoted, editor s note, caption, up next, trending
    """,
    AS_CREDIT: "photograph, photo, photo credit, credit, illustration, composite, picture, image",
    AS_AGENCY: """
        ap, afp, reuters, getty, epa, pa, via, shutterstock, bloomberg, alamy, rex, zuma, sipa, cnn,
        npr, usa today, associated press, the associated press, the new york times, flickr, pool
    """,
    IN_SHORT: """
        on twitter, on facebook, on instagram, newsletter, podcast, subscribe, staff writer,
        staff reporter, daily mail reporter, for mailonline, for dailymail com, min read
    """,
}
