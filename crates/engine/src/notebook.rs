//! A Jupyter notebook as the text of its cells, in the `# %%` form that editors know.
//!
//! Code stands as it is. Prose, and output that is text, become comments. Pictures are left out.

use serde::Deserialize;
use serde_json::value::RawValue;

/// The cells of a notebook.
#[derive(Default)]
pub struct Cells {
    pub text: String,
    /// For each line of `text`, the offset in the JSON at which it starts.
    offsets: Vec<usize>,
}

#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Vec<Cell<'a>>,
}

#[derive(Deserialize)]
struct Cell<'a> {
    cell_type: &'a str,
    #[serde(borrow)]
    source: &'a RawValue,
    #[serde(default)]
    outputs: Vec<Output<'a>>,
}

#[derive(Deserialize)]
struct Output<'a> {
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    ename: Option<&'a RawValue>,
    evalue: Option<&'a RawValue>,
    data: Option<Data<'a>>,
}

#[derive(Deserialize)]
struct Data<'a> {
    #[serde(borrow, rename = "text/plain")]
    plain: Option<&'a RawValue>,
}

pub fn is_notebook(path: &[u8]) -> bool {
    path.last_chunk::<6>().is_some_and(|ending| ending.eq_ignore_ascii_case(b".ipynb"))
}

impl Cells {
    /// `None` if `json` is no notebook, as with conflict markers in it. It is then searched as it is.
    pub fn of(json: &str) -> Option<Cells> {
        let mut cells = Cells::default();
        let offset = |part: &str| part.as_ptr().addr() - json.as_ptr().addr();
        for cell in serde_json::from_str::<Notebook>(json).ok()?.cells {
            let is_code = cell.cell_type == "code";
            let heading = if is_code { "# %%".to_owned() } else { format!("# %% [{}]", cell.cell_type) };
            cells.add("", &heading, offset(cell.cell_type));
            cells.add_value(if is_code { "" } else { "# " }, cell.source, offset)?;
            let outputs = cell
                .outputs
                .iter()
                .flat_map(|it| [it.text, it.ename, it.evalue, it.data.as_ref().and_then(|it| it.plain)]);
            for (number, output) in outputs.flatten().enumerate() {
                if number == 0 {
                    cells.add("", "# %% [output]", offset(output.get()));
                }
                cells.add_value("# ", output, offset)?;
            }
        }
        Some(cells)
    }

    /// For each line of the text, the index of the line of `json` that holds it.
    pub fn lines_in(&self, json: &str) -> Vec<usize> {
        let ends = Vec::from_iter(memchr::memchr_iter(b'\n', json.as_bytes()));
        self.offsets.iter().map(|offset| ends.partition_point(|end| end < offset)).collect()
    }

    /// Text is stored as one string, or as a list of them that are to be joined.
    fn add_value(&mut self, prefix: &str, value: &RawValue, offset: impl Fn(&str) -> usize) -> Option<()> {
        let parts = if value.get().starts_with('[') { serde_json::from_str(value.get()).ok()? } else { vec![value] };
        let mut pending = String::new();
        for (number, part) in (1..).zip(&parts) {
            pending += &serde_json::from_str::<String>(part.get()).ok()?;
            if pending.ends_with('\n') || number == parts.len() {
                std::mem::take(&mut pending).lines().for_each(|line| self.add(prefix, line, offset(part.get())));
            }
        }
        Some(())
    }

    fn add(&mut self, prefix: &str, line: &str, offset: usize) {
        self.text.extend([prefix, &line.replace(['\0', '\n'], " "), "\n"]);
        self.offsets.push(offset);
    }
}
