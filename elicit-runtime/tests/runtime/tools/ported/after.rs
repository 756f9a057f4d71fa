//! The same server with other attributes and signatures, and the same bodies.

use elicit_runtime::elicit;
use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::model::{CallToolResult, ContentBlock, ErrorData};

use super::library::{Book, Fine, Found, Id, Move, Note, OneOrMany, Search, Shelf, Tag};

#[derive(Default)]
pub struct Library {
    shelf: Shelf,
}

#[elicit(plugin = "library")]
impl Library {
    /// Add a book.
    pub async fn add(&self, #[elicit(flatten)] book: Book) -> String {
        let mut shelf = self.shelf.lock().unwrap();
        let id = shelf.keys().last().map_or(1, |last| last + 1);
        shelf.insert(id, book);
        format!("added as {id}")
    }

    /// Get a book.
    #[elicit(read_only)]
    pub fn get(&self, #[elicit(flatten)] Id { id }: Id) -> Result<Json<Book>, String> {
        let book = self.shelf.lock().unwrap().get(&id).cloned();
        book.map(Json).ok_or(format!("no book {id}"))
    }

    /// Search the titles.
    #[elicit(open_world = false)]
    pub async fn search(&self, #[elicit(flatten)] search: Search) -> Json<Found> {
        let shelf = self.shelf.lock().unwrap();
        let titles = shelf.values().map(|book| book.title.clone());
        let found = titles.filter(|title| title.to_lowercase().contains(&search.query));
        let titles = found
            .skip(search.page.offset)
            .take(search.page.limit)
            .collect();
        Json(Found { titles })
    }

    /// Lend a book, or take it back.
    #[elicit(name = "move")]
    pub fn shift(
        &self,
        #[elicit(flatten)] params: Parameters<Move>,
    ) -> Result<CallToolResult, ErrorData> {
        let mut shelf = self.shelf.lock().unwrap();
        let book = shelf.get_mut(&params.0.id);
        book.ok_or(ErrorData::invalid_params("no such book", None))?
            .state = params.0.state;
        Ok(CallToolResult::success(vec![ContentBlock::text("moved")]))
    }

    /// Tag some books.
    pub fn tag(&self, #[elicit(flatten)] Tag { ids, tag }: Tag) -> String {
        let ids = match ids {
            OneOrMany::One(id) => vec![id],
            OneOrMany::Many(ids) => ids,
        };
        for id in &ids {
            self.shelf
                .lock()
                .unwrap()
                .entry(*id)
                .and_modify(|book| book.tags.push(tag.clone()));
        }
        format!("tagged {ids:?}")
    }

    /// Count the books.
    pub fn count(&self) -> String {
        self.shelf.lock().unwrap().len().to_string()
    }

    /// Work out the fines.
    pub async fn fines(&self, #[elicit(flatten)] fine: Fine) -> CallToolResult {
        let owed = |(reader, days)| {
            ContentBlock::text(format!("{reader}: {}", fine.rate * f64::from(days)))
        };
        CallToolResult::success(fine.days_by_reader.into_iter().map(owed).collect())
    }

    /// Show a cover.
    pub fn cover(&self, #[elicit(flatten)] Id { id }: Id) -> ContentBlock {
        ContentBlock::image("AAAA".repeat(id as usize), "image/png")
    }

    /// Repeat a note.
    pub fn note(&self, #[elicit(flatten)] note: Note) -> String {
        format!("{}: {}", note.r#type, note.data)
    }

    /// Remove a book.
    #[elicit(destructive, idempotent)]
    pub async fn remove(&self, #[elicit(flatten)] Id { id }: Id) -> Result<String, String> {
        let removed = self.shelf.lock().unwrap().remove(&id);
        removed
            .map(|book| book.title)
            .ok_or(format!("no book {id}"))
    }
}
