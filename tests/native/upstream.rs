use crate::server::{Answer, INDEX, page, run, serve};
use crate::support::{Run, Tree, assert_fits_schema};

const TEAPOTS: &str = "> ## Documentation Index\n> See llms.txt\n\n# Teapots & kettles\n\nWarm the `pot`   first.\nPour \u{1b}[2Jslowly into the POT.\n";

fn site() -> String {
    serve(vec![
        ("llms.txt", page(INDEX)),
        ("en/kitchen/teapots.md", page(TEAPOTS)),
        ("en/samovars.md", Answer::Moved("en/kitchen/teapots.md")),
        ("en/kitchen/teapot.md", page(TEAPOTS)),
    ])
}

#[test]
fn matching_lines_come_with_their_address_and_date() {
    let base = site();
    let claim = run(&base, &["upstream", "kitchen/teapots", "--find", "the pot", "--json"]).exits(0).json();
    assert_fits_schema("upstream", &claim);
    let place = |line| {
        format!("{base}/en/kitchen/teapots.md line {line}, fetched {}", claim["fetched"].as_str().unwrap())
    };
    assert_eq!(claim["matches"][0]["evidence"], format!("{}: Warm the `pot` first.", place(6)));
    assert_eq!(
        claim["matches"][1]["evidence"],
        format!("{}: Pour \u{fffd}[2Jslowly into the POT.", place(7))
    );
    let printed =
        run(&base, &["upstream", "kitchen/teapots", "--find", "the pot"]).exits(0).says("confirmed").stdout;
    assert_eq!(printed.lines().count(), 2);
}

#[test]
fn with_nothing_to_find_it_prints_the_page_and_an_address_serves_as_a_slug() {
    let printed = run(&site(), &["upstream", "https://docs.invalid/docs/en/kitchen/teapots#warming"])
        .exits(0)
        .prints("Warm the `pot`");
    assert!(!printed.stdout.contains('\u{1b}'));
}

#[test]
fn a_claim_that_the_page_does_not_make_fails() {
    run(&site(), &["upstream", "kitchen/teapots", "--find", "coffee"])
        .exits(1)
        .says("no line holds \"coffee\"");
}

#[test]
fn a_page_that_is_served_but_not_the_one_asked_for_is_never_quoted() {
    let base = site();
    for (slug, cause) in [
        ("kitchen/teapot", "try `kitchen/teapots`"),
        ("samovars", "the index calls it \"Samovars\""),
        ("commands", "status 404"),
    ] {
        assert_eq!(run(&base, &["upstream", slug, "--find", "pot"]).exits(1).says(cause).stdout, "");
    }
}

#[test]
fn an_outage_is_degraded_and_says_what_happened() {
    let cases = [
        (Answer::Drop, "could not reach"),
        (Answer::Status(503), "status 503"),
        (page("<html>Sign in</html>"), "lists no pages"),
    ];
    for (answer, cause) in cases {
        let base = serve(vec![("llms.txt", answer)]);
        run(&base, &["upstream", "commands"]).exits(3).says("degraded: nothing was checked").says(cause);
        run(&base, &["upstream", "commands", "--degraded-ok"]).exits(0);
    }
}

#[test]
fn a_stalled_or_endless_answer_is_given_up() {
    let stalled = serve(vec![("llms.txt", Answer::Stall)]);
    Run::of(
        Tree::new().command(&["upstream", "commands", "--docs-url", &stalled]).env("SKILLVET_TIMEOUT", "0.3"),
    )
    .exits(3)
    .says("timeout");
    let huge = serve(vec![("llms.txt", page(&"x".repeat(9 << 20)))]);
    run(&huge, &["upstream", "commands"]).exits(1).says("larger than the limit of 8 MiB");
}

#[test]
fn a_slug_or_an_address_that_cannot_be_one_is_a_wrong_call() {
    run(&site(), &["upstream", "../llms"]).exits(2).says("not a page's slug");
    run(&site(), &["upstream", "commands", "--find", " "]).exits(2);
    run("docs", &["upstream", "commands"]).exits(2).says("not an http");
}

#[test]
fn the_address_can_come_from_the_environment() {
    Run::of(Tree::new().command(&["upstream", "kitchen/teapots"]).env("SKILLVET_DOCS_URL", site() + "/"))
        .exits(0);
}

#[test]
fn a_busy_site_is_asked_again_and_a_circle_of_redirects_ends() {
    let run =
        |answer| crate::server::run(&serve(vec![("llms.txt", answer)]), &["upstream", "samovars"]).exits(3);
    run(Answer::Busy).says("busy (status 503); asking again").says("answered with status 503");
    run(Answer::Moved("llms.txt")).says("too many redirects");
}
