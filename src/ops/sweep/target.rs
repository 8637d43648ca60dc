//! Where a unit's branch is pushed, and which branch its pull request is for.

use color_eyre::Result;

use super::gh::{Gh, Head};
use super::state::BRANCH_PREFIX;
use crate::sys::git::{Git, GitError};

/// `None` on a detached head.
pub fn current_branch(git: &Git) -> Result<Option<String>, GitError> {
    Ok(Some(git.run(&["branch", "--show-current"])?.trim().to_owned()).filter(|name| !name.is_empty()))
}

/// The branch that is checked out, by its name on the remote that it follows. A sweep's own is no base.
pub fn base_here(git: &Git) -> Result<Option<String>, GitError> {
    let Some(local) = current_branch(git)?.filter(|name| !name.starts_with(BRANCH_PREFIX)) else {
        return Ok(None);
    };
    let followed = setting(git, &format!("branch.{local}.merge"))?;
    Ok(Some(followed.as_deref().and_then(|it| it.strip_prefix("refs/heads/")).unwrap_or(&local).to_owned()))
}

/// Whether a remote may have this branch. Where nothing was ever fetched, any may be there.
pub fn may_be_shared(git: &Git, branch: &str) -> Result<bool, GitError> {
    let fetched = git.run(&["for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes/"])?;
    let mut others = fetched.lines().filter(|name| !name.starts_with(BRANCH_PREFIX)).peekable();
    Ok(others.peek().is_none() || others.any(|name| name == branch))
}

/// The base that an earlier run chose for `branch`. gh reads the same key.
pub fn remembered_base(git: &Git, branch: &str) -> Result<Option<String>, GitError> {
    setting(git, &base_key(branch))
}

pub fn remember_base(git: &Git, branch: &str, base: &str) -> Result<(), GitError> {
    git.run(&["config", "--", &base_key(branch), base]).map(drop)
}

fn base_key(branch: &str) -> String {
    format!("branch.{branch}.gh-merge-base")
}

/// How many commits of the branch that is checked out are not on `base`; 0 if this clone lacks `base`.
pub fn commits_beyond(git: &Git, base: &str) -> Result<usize, GitError> {
    let (local, remote) = (format!("refs/heads/{base}"), format!("refs/remotes/*/{base}"));
    let tips = git.run(&["for-each-ref", "--format=^%(refname)", &local, &remote])?;
    if tips.is_empty() {
        return Ok(0);
    }
    let args = Vec::from_iter(["rev-list", "HEAD"].into_iter().chain(tips.lines()).chain(["--"]));
    Ok(git.run(&args)?.lines().count())
}

/// The remote that git's settings choose for `branch` or its base, else `origin`. In a fork, `upstream` is not ours.
pub fn push_remote(git: &Git, branch: &str, base: Option<&str>) -> Result<Option<String>, GitError> {
    let keys = [
        Some(format!("branch.{branch}.pushRemote")),
        base.map(|base| format!("branch.{base}.pushRemote")),
        Some("remote.pushDefault".to_owned()),
        Some(format!("branch.{branch}.remote")),
    ];
    for key in keys.into_iter().flatten() {
        if let Some(remote) = setting(git, &key)?.filter(|remote| remote != ".") {
            return Ok(Some(remote));
        }
    }
    let remotes = git.run(&["remote"])?;
    Ok(remotes.lines().min_by_key(|&name| (name != "origin", name == "upstream")).map(str::to_owned))
}

/// `branch` on `remote`, as seen from the repository that gh sends pull requests to.
pub fn head(git: &Git, gh: &Gh, remote: Option<&str>, branch: &str) -> Result<Head> {
    let mut head = Head { branch: branch.to_owned(), fork_owner: None };
    let Some(remote) = remote else { return Ok(head) };
    // A setting may give an address in place of a remote's name.
    let addresses = [&["--push"][..], &[]].map(|side| {
        git.run(&[&["remote", "get-url"], side, &["--", remote]].concat()).unwrap_or_else(|_| remote.into())
    });
    let Some(pushed) = addresses.iter().find_map(|address| owner_and_name(address)) else { return Ok(head) };
    let target = gh.repository(None)?;
    if owner_and_name(&target.url).is_some_and(|name| name.eq_ignore_ascii_case(pushed)) {
        return Ok(head);
    }
    // The remote's host may be an alias for ssh, and its repository may have been renamed or handed over.
    let host = target.url.rsplitn(3, '/').last().unwrap_or_default();
    let ours = gh.repository(Some(&format!("{host}/{pushed}")))?;
    head.fork_owner = (ours.url != target.url).then_some(ours.owner.login);
    Ok(head)
}

/// `OWNER/NAME` from a repository's address on a server.
fn owner_and_name(address: &str) -> Option<&str> {
    let (host, path) = match address.trim().split_once("://") {
        Some((_, rest)) => rest.split_once('/')?,
        None => address.trim().split_once(':')?,
    };
    let path = path.trim_matches('/');
    let is_server = host.len() > 1 && !host.contains('/');
    (is_server && path.split('/').count() == 2).then(|| path.strip_suffix(".git").unwrap_or(path))
}

fn setting(git: &Git, key: &str) -> Result<Option<String>, GitError> {
    git.ask(&["config", "--get", key])
}

#[cfg(test)]
mod tests {
    use super::owner_and_name;

    #[test]
    fn every_form_of_a_servers_address_gives_its_repository_and_no_folder_does() {
        for address in [
            "https://example.com/me/garden",
            "https://user:secret@example.com/me/garden.git/\n",
            "ssh://git@example.com:443/me/garden.git",
            "git@example.com:me/garden.git",
            "work:/me/garden",
        ] {
            assert_eq!(owner_and_name(address), Some("me/garden"), "{address}");
        }
        for folder in ["me/garden", "/me/garden", "file:///me/garden", "C:/me/garden", "./a:me/garden"] {
            assert_eq!(owner_and_name(folder), None, "{folder}");
        }
    }
}
