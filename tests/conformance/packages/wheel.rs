use std::process::Command;

use regex::Regex;

use super::{assert_is_the_release_binary, packages, rule_in_the_demo};
use crate::mock_api::with_listener;
use crate::outside;
use crate::support::{Run, Tree};

#[test]
fn pip_installs_a_binary_that_takes_a_ruling_and_needs_only_the_glibc_of_its_tag() {
    with_listener(|_, _| {
        let (tree, wheel) = (Tree::new(), packages(".whl").remove(0));
        let python = outside::path("PACKAGERS").join("python");
        Run::of(&mut tree.start(python, &["-m", "venv", "../venv"])).exits(0);
        Run::of(tree.start(tree.top.join("venv/bin/pip"), &["install", "--no-index"]).arg(&wheel)).exits(0);
        let installed = tree.top.join("venv/bin/skillvet");
        assert_is_the_release_binary(&installed);
        rule_in_the_demo(&tree, &installed, &[]);

        assert!(wheel.to_str().unwrap().contains("manylinux_2_17_"), "{}", wheel.display());
        let needs = Run::of(Command::new("readelf").arg("--version-info").arg(installed)).exits(0).stdout;
        let version = Regex::new(r"GLIBC_2\.(\d+)").unwrap();
        let newest = version.captures_iter(&needs).map(|found| found[1].parse::<u32>().unwrap()).max();
        assert!(newest.is_some_and(|minor| minor <= 17), "{needs}");
    });
}

#[test]
fn uvx_finds_the_wheel_by_name_and_takes_a_ruling() {
    with_listener(|_, _| {
        let (tools, packages) = (outside::path("PACKAGERS"), outside::path("PACKAGES"));
        let python = tools.join("python");
        let [python, packages] = [&python, &packages].map(|path| path.to_str().unwrap());
        let args = ["--python", python, "--no-index", "--find-links", packages, "skillvet"];
        rule_in_the_demo(&Tree::new(), &tools.join("uvx"), &args);
    });
}
