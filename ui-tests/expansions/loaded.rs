/// Change a project's settings.
#[elicit(tool, confirm = "Change {project.name}?")]
pub async fn edit(
    id: String,
    #[elicit(context)] db: &dyn Db,
    #[elicit(load = db.project(id).await?)] project: Project,
    #[elicit(ask, prefill = project.settings, check = db.allows(settings).await)] settings: Settings,
) -> Result<(), DbError> {
    db.save(&id, settings).await
}
