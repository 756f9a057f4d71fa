/// A list.
#[elicit(plugin = "list")]
impl<T: ElicitComplete> List<T> {
    /// Add an item.
    pub async fn push(&self, item: T) {
        self.items.lock().await.push(item);
    }
}
