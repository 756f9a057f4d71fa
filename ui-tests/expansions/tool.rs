/// Deploy a project.
#[elicit(tool, destructive, confirm = "Deploy {branch} of {repo}?")]
pub async fn deploy(
    #[elicit(len = 1..=40)] repo: String,
    #[elicit(context)] git: &Git,
    #[elicit(ask, choices = git.branches(repo).await?)] branch: String,
) -> Result<Deployment, GitError> {
    git.deploy(&repo, &branch).await
}
