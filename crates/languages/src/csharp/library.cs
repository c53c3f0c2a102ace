// What decides the types of expressions in .NET's library. A member that neither gives nor passes on one of the
// project's types is left out. A few common packages are here too.
// LINQ is written as members of IEnumerable. `private` marks a class with no subtypes.

class Object {
    String ToString();
    Int32 GetHashCode();
    Boolean Equals(Object other);
    Type GetType();
}
private struct Void {}
private struct Boolean {}
private struct Char {}
private struct Byte {}
private struct SByte {}
private struct Int16 {}
private struct UInt16 {}
private struct Int32 {}
private struct UInt32 {}
private struct Int64 {}
private struct UInt64 {}
private struct Single {}
private struct Double {}
private struct Decimal {}
private struct Guid { static Guid Empty; static Guid NewGuid(); }
private struct DateTime { static DateTime Now, UtcNow; }
private struct TimeSpan {}
private struct CancellationToken { static CancellationToken None; }
private class Type {}
private class String : IEnumerable<Char> {
    static String Empty;
    Int32 Length;
    Char this[Int32 index] { get; }
    static String Format(params Object[] arguments);
    static String Join(params Object[] arguments);
    String Substring(Int32 start, Int32 length = 0);
    String Trim(params Char[] letters);
    String[] Split(params Object[] separators);
}
class Enum {
    static T Parse<T>(String name);
    static T[] GetValues<T>();
}
class Delegate {}
class ValueTuple {}
class Lazy<T> { T Value; }
class WeakReference<T> { Boolean TryGetTarget(out T target); }
class ThreadLocal<T> { T Value; }
class AsyncLocal<T> { T Value; }
class EntityTypeBuilder<T> {
    Object Property(Func<T, Object> column);
    Object HasKey(Func<T, Object> columns);
    Object HasIndex(Func<T, Object> columns);
}
interface IDbContextFactory<T> { T CreateDbContext(); Task<T> CreateDbContextAsync(CancellationToken token = default); }
class Mock { static T Of<T>(); }
class Mock<T> {
    T Object;
    Object Setup(Func<T, Object> use);
    Object SetupGet(Func<T, Object> use);
    void Verify(Func<T, Object> use, Object times = null);
}
interface IOptions<T> { T Value; }
class Tuple<A, B> { A Item1; B Item2; }
class Tuple<A, B, C> { A Item1; B Item2; C Item3; }
private record struct KeyValuePair<K, V>(K Key, V Value);

delegate void Action();
delegate void Action<A>(A a);
delegate void Action<A, B>(A a, B b);
delegate void Action<A, B, C>(A a, B b, C c);
delegate void Action<A, B, C, D>(A a, B b, C c, D d);
delegate R Func<R>();
delegate R Func<A, R>(A a);
delegate R Func<A, B, R>(A a, B b);
delegate R Func<A, B, C, R>(A a, B b, C c);
delegate R Func<A, B, C, D, R>(A a, B b, C c, D d);
delegate Boolean Predicate<T>(T value);
delegate Int32 Comparison<T>(T left, T right);
delegate void EventHandler<T>(Object sender, T arguments);

class Task<T> : Task {
    T Result;
    T GetResult();
    Task<T> GetAwaiter();
    Task<T> AsTask();
    Task<T> ConfigureAwait(Boolean keepsContext);
    Task<T> WaitAsync(Object limit);
    Task<R> ContinueWith<R>(Func<Task<T>, R> next);
}
class Task {
    static Task<T> FromResult<T>(T result);
    static Task<T> Run<T>(Func<Task<T>> work, CancellationToken token = default);
    static Task<T> Run<T>(Func<T> work, CancellationToken token = default);
    static Task<T[]> WhenAll<T>(IEnumerable<Task<T>> tasks);
}
private struct ValueTask<T> : Task<T> {}
class TaskCompletionSource<T> { Task<T> Task; }
class Activator { static T CreateInstance<T>(); }
class JsonSerializer { static T Deserialize<T>(params Object[] input); static Task<T> DeserializeAsync<T>(params Object[] input); }
interface IServiceProvider { T GetService<T>(); T GetRequiredService<T>(); }

interface IEnumerator<T> { T Current; }
interface IEnumerable<T> {
    IEnumerator<T> GetEnumerator();
    T First(Func<T, Boolean> test = null);
    T FirstOrDefault(Func<T, Boolean> test = null);
    T Last(Func<T, Boolean> test = null);
    T LastOrDefault(Func<T, Boolean> test = null);
    T Single(Func<T, Boolean> test = null);
    T SingleOrDefault(Func<T, Boolean> test = null);
    Task<T> FirstAsync(Func<T, Boolean> test = null, CancellationToken token = default);
    Task<T> FirstOrDefaultAsync(Func<T, Boolean> test = null, CancellationToken token = default);
    Task<T> SingleAsync(Func<T, Boolean> test = null, CancellationToken token = default);
    Task<T> SingleOrDefaultAsync(Func<T, Boolean> test = null, CancellationToken token = default);
    T ElementAt(Int32 index);
    T ElementAtOrDefault(Int32 index);
    T MinBy<K>(Func<T, K> key);
    T MaxBy<K>(Func<T, K> key);
    R Min<R>(Func<T, R> value = null);
    R Max<R>(Func<T, R> value = null);
    R Sum<R>(Func<T, R> value = null);
    R Average<R>(Func<T, R> value = null);
    Boolean Any(Func<T, Boolean> test = null);
    Boolean All(Func<T, Boolean> test = null);
    IEnumerable<T> Where(Func<T, Boolean> test);
    IEnumerable<T> TakeWhile(Func<T, Boolean> test);
    IEnumerable<T> SkipWhile(Func<T, Boolean> test);
    IEnumerable<T> OrderBy<K>(Func<T, K> key, Object comparer = null);
    IEnumerable<T> OrderByDescending<K>(Func<T, K> key, Object comparer = null);
    IEnumerable<T> ThenBy<K>(Func<T, K> key, Object comparer = null);
    IEnumerable<T> ThenByDescending<K>(Func<T, K> key, Object comparer = null);
    IEnumerable<T> DistinctBy<K>(Func<T, K> key, Object comparer = null);
    IEnumerable<T> Include<K>(Func<T, K> key, Object comparer = null);
    IEnumerable<T> Take(Object other, Object comparer = null);
    IEnumerable<T> Skip(Object other, Object comparer = null);
    IEnumerable<T> TakeLast(Object other, Object comparer = null);
    IEnumerable<T> SkipLast(Object other, Object comparer = null);
    IEnumerable<T> Append(Object other, Object comparer = null);
    IEnumerable<T> Prepend(Object other, Object comparer = null);
    IEnumerable<T> Concat(Object other, Object comparer = null);
    IEnumerable<T> Union(Object other, Object comparer = null);
    IEnumerable<T> Except(Object other, Object comparer = null);
    IEnumerable<T> Intersect(Object other, Object comparer = null);
    IEnumerable<T> Distinct(Object option = null);
    IEnumerable<T> Reverse(Object option = null);
    IEnumerable<T> Order(Object option = null);
    IEnumerable<T> DefaultIfEmpty(Object option = null);
    IEnumerable<T> AsEnumerable(Object option = null);
    IEnumerable<T> AsQueryable(Object option = null);
    IEnumerable<T> AsParallel(Object option = null);
    IEnumerable<T> AsNoTracking(Object option = null);
    IEnumerable<T> ConfigureAwait(Object option = null);
    IEnumerable<R> OfType<R>();
    IEnumerable<R> Cast<R>();
    Int32 Count(Func<T, Boolean> test = null);
    IEnumerable<T> Where(Func<T, Int32, Boolean> test);
    IEnumerable<R> Select<R>(Func<T, R> transform);
    IEnumerable<R> Select<R>(Func<T, Int32, R> transform);
    IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> transform);
    IEnumerable<R> SelectMany<U, R>(Func<T, IEnumerable<U>> transform, Func<T, U, R> result);
    IEnumerable<R> Zip<U, R>(IEnumerable<U> other, Func<T, U, R> result);
    IEnumerable<R> Join<U, K, R>(IEnumerable<U> other, Func<T, K> key, Func<U, K> otherKey, Func<T, U, R> result);
    IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> key, Object comparer = null);
    IEnumerable<T[]> Chunk(Int32 size);
    T Aggregate(Func<T, T, T> step);
    R Aggregate<R>(R first, Func<R, T, R> step);
    T[] ToArray();
    List<T> ToList();
    HashSet<T> ToHashSet(Object comparer = null);
    ImmutableArray<T> ToImmutableArray();
    Task<T[]> ToArrayAsync(CancellationToken token = default);
    Task<List<T>> ToListAsync(CancellationToken token = default);
    Dictionary<K, V> ToDictionary<K, V>(Func<T, K> key, Func<T, V> value, Object comparer = null);
    Dictionary<K, T> ToDictionary<K>(Func<T, K> key, IEqualityComparer<K> comparer = null);
    ILookup<K, T> ToLookup<K>(Func<T, K> key, Object comparer = null);
}
class Enumerable { static IEnumerable<T> Empty<T>(); static IEnumerable<Int32> Range(Int32 start, Int32 count); }
interface IAsyncEnumerable<T> : IEnumerable<T> {}
interface IOrderedEnumerable<T> : IEnumerable<T> {}
interface IQueryable<T> : IEnumerable<T> {}
interface IOrderedQueryable<T> : IQueryable<T> {}
class DbSet<T> : IQueryable<T> { T Find(params Object[] keys); Task<T> FindAsync(params Object[] keys); }
interface IGrouping<K, T> : IEnumerable<T> { K Key; }
interface ILookup<K, T> : IEnumerable<IGrouping<K, T>> { IEnumerable<T> this[K key] { get; } }
interface IReadOnlyCollection<T> : IEnumerable<T> { Int32 Count; }
interface ICollection<T> : IReadOnlyCollection<T> { void Add(T item); Boolean Remove(T item); Boolean Contains(T item); }
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[Int32 index] { get; } }
interface IList<T> : ICollection<T>, IReadOnlyList<T> {}
interface ISet<T> : ICollection<T> {}
private class Array<T> : IList<T> {
    Int32 Length;
    Span<T> AsSpan();
    static U[] Empty<U>();
    static U Find<U>(U[] array, Predicate<U> test);
    static U[] FindAll<U>(U[] array, Predicate<U> test);
    static R[] ConvertAll<U, R>(U[] array, Func<U, R> transform);
}
private struct ReadOnlySpan<T> : IReadOnlyList<T> { ReadOnlySpan<T> Slice(Int32 start, Int32 length = 0); }
private struct Span<T> : ReadOnlySpan<T> {}
private struct ImmutableArray<T> : IList<T> {}
class List<T> : IList<T> {
    T Find(Predicate<T> test);
    List<T> FindAll(Predicate<T> test);
    Int32 FindIndex(Predicate<T> test);
    Int32 RemoveAll(Predicate<T> test);
    Boolean Exists(Predicate<T> test);
    void ForEach(Action<T> action);
    void Sort(Comparison<T> order);
    List<R> ConvertAll<R>(Func<T, R> transform);
    List<T> GetRange(Int32 start, Int32 count);
    ReadOnlyCollection<T> AsReadOnly();
}
class Collection<T> : IList<T> { IList<T> Items; }
class ReadOnlyCollection<T> : IList<T> {}
class ObservableCollection<T> : Collection<T> {}
class ImmutableList<T> : IList<T> {}
class HashSet<T> : ISet<T> {}
class SortedSet<T> : ISet<T> {}
class ConcurrentBag<T> : IReadOnlyCollection<T> { Boolean TryTake(out T item); }
class Queue<T> : IReadOnlyCollection<T> { T Peek(); T Dequeue(); Boolean TryDequeue(out T item); Boolean TryPeek(out T item); }
class ConcurrentQueue<T> : Queue<T> {}
class Stack<T> : IReadOnlyCollection<T> { T Peek(); T Pop(); Boolean TryPop(out T item); Boolean TryPeek(out T item); }
class LinkedListNode<T> { T Value; LinkedListNode<T> Next, Previous; }
class LinkedList<T> : ICollection<T> { LinkedListNode<T> First, Last; }

interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
    ICollection<K> Keys;
    ICollection<V> Values;
    V this[K key] { get; }
    V GetValueOrDefault(K key, V other = default);
    Boolean TryGetValue(K key, out V value);
}
interface IDictionary<K, V> : IReadOnlyDictionary<K, V> { void Add(K key, V value); Boolean Remove(K key, out V value = default); }
class Dictionary<K, V> : IDictionary<K, V> {}
class SortedDictionary<K, V> : IDictionary<K, V> {}
class SortedList<K, V> : IDictionary<K, V> {}
class ImmutableDictionary<K, V> : IDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V> {
    V GetOrAdd(K key, Func<K, V> make);
    V GetOrAdd<A>(K key, Func<K, A, V> make, A argument);
    V GetOrAdd(K key, V value);
    V AddOrUpdate(K key, Object first, Func<K, V, V> change);
    Boolean TryRemove(K key, out V value);
}
