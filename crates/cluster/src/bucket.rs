//! What the object store holds.
//!
//! ```text
//! cluster                  a random id, which keeps the subjects of two clusters on one NATS apart
//! commits/SHARD/N          a [`Commit`], with a checksum and the index's format version; the highest N counts
//! tables/SHARD/N-NAME      a table that was uploaded for commit N
//! ```
//!
//! Nothing is ever overwritten with other content, and commit N is created only if it is absent.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::aws::AmazonS3Builder;
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{ObjectMeta, ObjectStore, ObjectStoreExt, PutMode, RetryConfig, WriteMultipart};
use serde::{Deserialize, Serialize};
use symtrail_engine::Publication;
use url::Url;

use crate::{check_shard_name, unique_id};

/// Big tables travel in parts, so that no request to the store runs long.
const PART_BYTES: usize = 8 << 20;
const PARTS_AT_ONCE: usize = 4;

/// How many tables travel at once.
pub const TABLES_AT_ONCE: usize = 8;

const CLUSTER: &str = "cluster";

/// One whole version of a shard.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Commit {
    pub cluster: String,
    pub number: u64,
    /// In seconds since 1970.
    pub time: u64,
    /// The id of the process that made it, if that stays to publish each change.
    pub watcher: Option<String>,
    pub publication: Publication,
    /// For each table, its object.
    pub objects: BTreeMap<String, String>,
    /// The objects that only earlier commits use, each with the time since when.
    pub retired: BTreeMap<String, u64>,
}

impl Commit {
    pub fn read(bytes: &[u8]) -> symtrail_index::Result<Commit> {
        symtrail_index::unseal("commit".as_ref(), bytes)
    }
}

/// A commit as a listing shows it. Numbers start again in a store that was emptied, so the whole tells commits apart.
#[derive(Clone, Debug, PartialEq)]
pub struct ListedCommit {
    pub number: u64,
    object: ObjectMeta,
}

#[derive(Clone)]
pub struct Bucket {
    store: Arc<dyn ObjectStore>,
    /// For a `file://` store.
    folder: Option<PathBuf>,
}

impl Bucket {
    /// Makes no request.
    pub fn open(written: &str) -> Result<Bucket> {
        let refusal = || anyhow!("in [cluster]: `store` must be s3://BUCKET/PREFIX or file:///FOLDER");
        let url = Url::parse(written).map_err(|_| refusal())?;
        match (url.scheme(), url.host_str()) {
            ("s3", Some(bucket)) if url.username().is_empty() => {
                // Every caller tries again by itself, and says meanwhile that it is failing.
                let retry =
                    RetryConfig { max_retries: 2, retry_timeout: Duration::from_secs(10), ..Default::default() };
                let store = AmazonS3Builder::from_env().with_bucket_name(bucket).with_retry(retry).build()?;
                Ok(Bucket { store: Arc::new(PrefixStore::new(store, Path::from_url_path(url.path())?)), folder: None })
            }
            ("file", None) => {
                let (store, prefix) = (LocalFileSystem::new().with_fsync(true), Path::from_url_path(url.path())?);
                Ok(Bucket { store: Arc::new(PrefixStore::new(store, prefix)), folder: url.to_file_path().ok() })
            }
            _ => Err(refusal()),
        }
    }

    /// Checks that the store keeps the first of two conditional writes, and gives the cluster's id.
    pub async fn prepare_to_write(&self) -> Result<String> {
        if let Some(folder) = &self.folder {
            symtrail_platform::create_private_folder(folder).with_context(|| folder.display().to_string())?;
        }
        let probe = Path::from_iter(["checks", &unique_id()]);
        let outcomes = [self.create(&probe, b"first".into()).await?, self.create(&probe, b"second".into()).await?];
        let kept = self.read(&probe).await?;
        self.store.delete(&probe).await?;
        if outcomes != [true, false] || kept != b"first" {
            bail!("the store ignores conditional writes (If-None-Match), so two publishers could spoil a shard");
        }
        self.create(&CLUSTER.into(), unique_id().into_bytes()).await?;
        self.cluster_id().await
    }

    pub async fn cluster_id(&self) -> Result<String> {
        let id = String::from_utf8(self.read(&CLUSTER.into()).await?).ok().filter(|id| check_shard_name(id).is_ok());
        id.context("the store's object `cluster` is not symtrail's")
    }

    /// The commits of one shard or of all, the oldest first.
    pub async fn commits(&self, shard: Option<&str>) -> Result<BTreeMap<String, Vec<ListedCommit>>> {
        let mut shards = BTreeMap::<String, Vec<ListedCommit>>::new();
        for object in self.list(Path::from_iter(["commits"].into_iter().chain(shard))).await? {
            let parts = Vec::from_iter(object.location.parts().map(|part| part.as_ref().to_owned()));
            if let [_, shard, number] = &parts[..]
                && let (Ok(()), Ok(number)) = (check_shard_name(shard), number.parse())
            {
                shards.entry(shard.clone()).or_default().push(ListedCommit { number, object });
            }
        }
        shards.values_mut().for_each(|commits| commits.sort_by_key(|commit| commit.number));
        Ok(shards)
    }

    pub async fn commits_of(&self, shard: &str) -> Result<Vec<ListedCommit>> {
        Ok(self.commits(Some(shard)).await?.remove(shard).unwrap_or_default())
    }

    pub async fn commit_bytes(&self, listed: &ListedCommit) -> Result<Vec<u8>> {
        self.read(&listed.object.location).await
    }

    /// False if another publisher has taken its number.
    pub async fn create_commit(&self, shard: &str, commit: &Commit) -> Result<bool> {
        let path = Path::from_iter(["commits", shard, &format!("{:012}", commit.number)]);
        self.create(&path, symtrail_index::seal(commit)?).await
    }

    /// The size of each of a shard's objects, by its name.
    pub async fn objects(&self, shard: &str) -> Result<BTreeMap<String, u64>> {
        let objects = self.list(Path::from_iter(["tables", shard])).await?;
        Ok(objects.iter().filter_map(|it| Some((it.location.filename()?.to_owned(), it.size))).collect())
    }

    pub async fn upload(&self, shard: &str, object: &str, bytes: &[u8]) -> Result<()> {
        let path = table_path(shard, object);
        if bytes.len() <= PART_BYTES {
            return Ok(self.store.put(&path, bytes.to_vec().into()).await.map(drop)?);
        }
        let mut upload = WriteMultipart::new_with_chunk_size(self.store.put_multipart(&path).await?, PART_BYTES);
        for part in bytes.chunks(PART_BYTES) {
            if let Err(error) = upload.wait_for_capacity(PARTS_AT_ONCE).await {
                let _ = upload.abort().await;
                return Err(error.into());
            }
            upload.write(part);
        }
        Ok(upload.finish().await.map(drop)?)
    }

    pub async fn download(&self, shard: &str, object: &str, len: u64, file: &mut File) -> Result<()> {
        let (path, step) = (table_path(shard, object), PART_BYTES as u64);
        let parts = (0..len).step_by(PART_BYTES).map(|start| self.store.get_range(&path, start..len.min(start + step)));
        let mut parts = stream::iter(parts).buffered(PARTS_AT_ONCE);
        while let Some(part) = parts.try_next().await? {
            file.write_all(&part)?;
        }
        Ok(file.sync_all()?)
    }

    pub async fn delete(&self, shard: &str, commits: &[ListedCommit], objects: &[&String]) -> Result<()> {
        let commits = commits.iter().map(|commit| commit.object.location.clone());
        let paths = commits.chain(objects.iter().map(|object| table_path(shard, object)));
        let delete = async |path: Path| match self.store.delete(&path).await {
            Err(object_store::Error::NotFound { .. }) => Ok(()),
            outcome => outcome,
        };
        Ok(stream::iter(paths.map(Ok)).try_for_each_concurrent(TABLES_AT_ONCE, delete).await?)
    }

    async fn list(&self, folder: Path) -> Result<Vec<ObjectMeta>> {
        Ok(self.store.list(Some(&folder)).try_collect().await?)
    }

    async fn read(&self, path: &Path) -> Result<Vec<u8>> {
        Ok(self.store.get(path).await?.bytes().await?.into())
    }

    /// False if it exists.
    async fn create(&self, path: &Path, bytes: Vec<u8>) -> Result<bool> {
        match self.store.put_opts(path, bytes.into(), PutMode::Create.into()).await {
            Err(object_store::Error::AlreadyExists { .. }) => Ok(false),
            outcome => Ok(outcome.map(|_| true)?),
        }
    }
}

fn table_path(shard: &str, object: &str) -> Path {
    Path::from_iter(["tables", shard, object])
}
