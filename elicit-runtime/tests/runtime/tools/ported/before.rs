//! The server as rmcp's macros declare it.

use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::model::{CallToolResult, ContentBlock, ErrorData};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};

use super::library::{Book, Fine, Found, Id, Move, Note, OneOrMany, Search, Shelf, Tag};

#[derive(Clone, Default)]
pub struct Library {
    shelf: Shelf,
}

#[tool_handler]
impl ServerHandler for Library {}

#[tool_router]
impl Library {
    #[tool(description = "Add a book.")]
    async fn add(&self, Parameters(book): Parameters<Book>) -> String {
        let mut shelf = self.shelf.lock().unwrap();
        let id = shelf.keys().last().map_or(1, |last| last + 1);
        shelf.insert(id, book);
        format!("added as {id}")
    }

    #[tool(description = "Get a book.", annotations(read_only_hint = true))]
    fn get(&self, Parameters(Id { id }): Parameters<Id>) -> Result<Json<Book>, String> {
        let book = self.shelf.lock().unwrap().get(&id).cloned();
        book.map(Json).ok_or(format!("no book {id}"))
    }

    #[tool(
        description = "Search the titles.",
        annotations(open_world_hint = false)
    )]
    async fn search(&self, Parameters(search): Parameters<Search>) -> Json<Found> {
        let shelf = self.shelf.lock().unwrap();
        let titles = shelf.values().map(|book| book.title.clone());
        let found = titles.filter(|title| title.to_lowercase().contains(&search.query));
        let titles = found
            .skip(search.page.offset)
            .take(search.page.limit)
            .collect();
        Json(Found { titles })
    }

    #[tool(name = "move", description = "Lend a book, or take it back.")]
    fn shift(&self, params: Parameters<Move>) -> Result<CallToolResult, ErrorData> {
        let mut shelf = self.shelf.lock().unwrap();
        let book = shelf.get_mut(&params.0.id);
        book.ok_or(ErrorData::invalid_params("no such book", None))?
            .state = params.0.state;
        Ok(CallToolResult::success(vec![ContentBlock::text("moved")]))
    }

    #[tool(description = "Tag some books.")]
    fn tag(&self, Parameters(Tag { ids, tag }): Parameters<Tag>) -> String {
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

    #[tool(description = "Count the books.")]
    fn count(&self) -> String {
        self.shelf.lock().unwrap().len().to_string()
    }

    #[tool(description = "Work out the fines.")]
    async fn fines(&self, Parameters(fine): Parameters<Fine>) -> CallToolResult {
        let owed = |(reader, days)| {
            ContentBlock::text(format!("{reader}: {}", fine.rate * f64::from(days)))
        };
        CallToolResult::success(fine.days_by_reader.into_iter().map(owed).collect())
    }

    #[tool(description = "Show a cover.")]
    fn cover(&self, Parameters(Id { id }): Parameters<Id>) -> ContentBlock {
        ContentBlock::image("AAAA".repeat(id as usize), "image/png")
    }

    #[tool(description = "Repeat a note.")]
    fn note(&self, Parameters(note): Parameters<Note>) -> String {
        format!("{}: {}", note.r#type, note.data)
    }

    #[tool(
        description = "Remove a book.",
        annotations(destructive_hint = true, idempotent_hint = true)
    )]
    async fn remove(&self, Parameters(Id { id }): Parameters<Id>) -> Result<String, String> {
        let removed = self.shelf.lock().unwrap().remove(&id);
        removed
            .map(|book| book.title)
            .ok_or(format!("no book {id}"))
    }
}
