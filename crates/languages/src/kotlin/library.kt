// What decides the types of expressions in Kotlin's library. A function that neither gives nor passes on one of the
// project's types is left out. Most extensions are written as members. `private` marks a class with no subtypes.

open class Any {
    fun toString(): String
    fun hashCode(): Int
    fun equals(other: Any): Boolean
}
private class Unit
private class Boolean
private class Char
open class Number
private class Byte : Number
private class Short : Number
private class Int : Number
private class Long : Number
private class Float : Number
private class Double : Number
interface CharSequence { val length: Int }
private class String : CharSequence, Comparable<String> {
    fun split(vararg delimiters: Any): List<String>
    fun <R> map(transform: (Char) -> R): List<R>
}
interface Comparable<T> { fun compareTo(other: T): Int }
fun interface Comparator<T> {
    fun compare(a: T, b: T): Int
    fun thenBy(key: (T) -> Any): Comparator<T>
    fun thenByDescending(key: (T) -> Any): Comparator<T>
}
abstract class Enum<E> : Comparable<E> {
    val name: String
    val ordinal: Int
    companion object {
        val entries: List<E>
        fun values(): Array<E>
        fun valueOf(name: String): E
    }
}
interface Lambda
class Class<T> { fun newInstance(): T; fun cast(value: Any): T }
interface KClass<T> { val java: Class<T>; val objectInstance: T }
interface Lazy<T> { val value: T; fun getValue(): T }
interface ReadOnlyProperty<O, T> { fun getValue(): T }
interface ReadWriteProperty<O, T> : ReadOnlyProperty<O, T>
object Delegates {
    fun <T> notNull(): ReadWriteProperty<Any, T>
    fun <T> observable(first: T, onChange: (Any, T, T) -> Unit): ReadWriteProperty<Any, T>
}
private class Pair<A, B>(val first: A, val second: B)
private class Triple<A, B, C>(val first: A, val second: B, val third: C)
private class IndexedValue<T>(val index: Int, val value: T)
private class Result<T> {
    fun getOrNull(): T
    fun getOrThrow(): T
    fun getOrDefault(other: T): T
    fun getOrElse(other: (Throwable) -> T): T
    fun onSuccess(action: (T) -> Unit): Result<T>
    fun onFailure(action: (Throwable) -> Unit): Result<T>
    fun <R> map(transform: (T) -> R): Result<R>
    fun <R> fold(onSuccess: (T) -> R, onFailure: (Throwable) -> R): R
}
class WeakReference<T>(value: T) { fun get(): T }
class ThreadLocal<T> { fun get(): T }
class AtomicReference<T>(value: T) { fun get(): T; fun getAndSet(value: T): T }

// Scope functions.
fun <T, R> T.let(block: (T) -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <T, R> T.use(block: (T) -> R): R
fun <T, R> T.runCatching(block: T.() -> R): Result<R>
fun <T> T.also(block: (T) -> Unit): T
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.takeIf(test: (T) -> Boolean): T
fun <T> T.takeUnless(test: (T) -> Boolean): T
fun <T, R> T.withLock(action: () -> R): R
fun <A, B> A.to(second: B): Pair<A, B>
fun <R> run(block: () -> R): R
fun <R> runCatching(block: () -> R): Result<R>
fun <T, R> with(receiver: T, block: T.() -> R): R
fun <R> synchronized(lock: Any, block: () -> R): R
fun <T> lazy(initializer: () -> T): Lazy<T>
fun <T> lazy(mode: Any, initializer: () -> T): Lazy<T>
fun repeat(times: Int, action: (Int) -> Unit)
fun require(condition: Boolean, message: () -> Any = {})
fun check(condition: Boolean, message: () -> Any = {})
fun assert(condition: Boolean, message: () -> Any = {})
fun <T> requireNotNull(value: T, message: () -> Any = {}): T
fun <T> checkNotNull(value: T, message: () -> Any = {}): T
fun <T> assertNotNull(value: T, message: String = ""): T
fun <T> assertFailsWith(block: () -> Unit): T
fun error(message: Any): Nothing
fun TODO(reason: String = ""): Nothing

// Collections. A sequence or a flow has the same operations, so their results are all taken for lists.
interface Iterator<T> { fun next(): T; fun hasNext(): Boolean }
interface MutableIterator<T> : Iterator<T>
interface ListIterator<T> : Iterator<T> { fun previous(): T }
interface Iterable<T> {
    fun iterator(): Iterator<T>
    fun forEach(action: (T) -> Unit)
    fun forEachIndexed(action: (Int, T) -> Unit)
    fun onEach(action: (T) -> Unit): List<T>
    fun withIndex(): List<IndexedValue<T>>
    fun first(test: (T) -> Boolean = {}): T
    fun firstOrNull(test: (T) -> Boolean = {}): T
    fun last(test: (T) -> Boolean = {}): T
    fun lastOrNull(test: (T) -> Boolean = {}): T
    fun single(test: (T) -> Boolean = {}): T
    fun singleOrNull(test: (T) -> Boolean = {}): T
    fun find(test: (T) -> Boolean = {}): T
    fun findLast(test: (T) -> Boolean = {}): T
    fun elementAt(index: Int): T
    fun elementAtOrNull(index: Int): T
    fun random(): T
    fun maxOrNull(): T
    fun minOrNull(): T
    fun maxBy(key: (T) -> Any): T
    fun minBy(key: (T) -> Any): T
    fun maxByOrNull(key: (T) -> Any): T
    fun minByOrNull(key: (T) -> Any): T
    fun any(test: (T) -> Boolean = {}): Boolean
    fun all(test: (T) -> Boolean = {}): Boolean
    fun none(test: (T) -> Boolean = {}): Boolean
    fun count(test: (T) -> Boolean = {}): Int
    fun indexOfFirst(test: (T) -> Boolean = {}): Int
    fun indexOfLast(test: (T) -> Boolean = {}): Int
    fun <R> sumOf(transform: (T) -> R): R
    fun <R> maxOf(transform: (T) -> R): R
    fun <R> minOf(transform: (T) -> R): R
    fun <R> firstNotNullOf(transform: (T) -> R): R
    fun <R> firstNotNullOfOrNull(transform: (T) -> R): R
    fun filter(test: (T) -> Boolean): List<T>
    fun filterNot(test: (T) -> Boolean): List<T>
    fun takeWhile(test: (T) -> Boolean): List<T>
    fun dropWhile(test: (T) -> Boolean): List<T>
    fun takeLastWhile(test: (T) -> Boolean): List<T>
    fun dropLastWhile(test: (T) -> Boolean): List<T>
    fun sortedBy(key: (T) -> Any): List<T>
    fun sortedByDescending(key: (T) -> Any): List<T>
    fun distinctBy(key: (T) -> Any): List<T>
    fun take(count: Int): List<T>
    fun drop(count: Int): List<T>
    fun takeLast(count: Int): List<T>
    fun dropLast(count: Int): List<T>
    fun toList(): List<T>
    fun filterNotNull(): List<T>
    fun distinct(): List<T>
    fun sorted(): List<T>
    fun reversed(): List<T>
    fun asReversed(): List<T>
    fun shuffled(): List<T>
    fun asIterable(): List<T>
    fun orEmpty(): List<T>
    fun plus(other: Any): List<T>
    fun minus(other: Any): List<T>
    fun union(other: Any): List<T>
    fun intersect(other: Any): List<T>
    fun subtract(other: Any): List<T>
    fun <R> map(transform: (T) -> R): List<R>
    fun <R> mapNotNull(transform: (T) -> R): List<R>
    fun <R> mapIndexed(transform: (Int, T) -> R): List<R>
    fun <R> mapIndexedNotNull(transform: (Int, T) -> R): List<R>
    fun <C> mapTo(destination: C, transform: (T) -> Any): C
    fun <C> mapNotNullTo(destination: C, transform: (T) -> Any): C
    fun <C> flatMapTo(destination: C, transform: (T) -> Any): C
    fun <C> filterTo(destination: C, transform: (T) -> Any): C
    fun toSet(): MutableSet<T>
    fun toMutableSet(): MutableSet<T>
    fun toHashSet(): MutableSet<T>
    fun toMutableList(): MutableList<T>
    fun toTypedArray(): Array<T>
    fun asSequence(): Sequence<T>
    fun sortedWith(order: Comparator<T>): List<T>
    fun filterIndexed(test: (Int, T) -> Boolean): List<T>
    fun partition(test: (T) -> Boolean): Pair<List<T>, List<T>>
    fun chunked(size: Int): List<List<T>>
    fun reduce(step: (T, T) -> T): T
    fun ifEmpty(other: () -> Any): List<T>
    fun joinToString(separator: Any = "", prefix: Any = "", postfix: Any = "", limit: Int = 0, transform: (T) -> Any = {}): String
    fun <R> filterIsInstance(): List<R>
    fun <R> filterIsInstance(type: Class<R>): List<R>
    fun <R> flatMap(transform: (T) -> Iterable<R>): List<R>
    fun <R> fold(first: R, step: (R, T) -> R): R
    fun <R> zip(other: Iterable<R>): List<Pair<T, R>>
    fun <R, V> zip(other: Iterable<R>, transform: (T, R) -> V): List<V>
    fun <K> groupBy(key: (T) -> K): Map<K, List<T>>
    fun <K> associateBy(key: (T) -> K): Map<K, T>
    fun <V> associateWith(value: (T) -> V): Map<T, V>
    fun <K, V> associate(transform: (T) -> Pair<K, V>): Map<K, V>
}
fun <T> Iterable<Iterable<T>>.flatten(): List<T>
fun <K, V> Iterable<Pair<K, V>>.toMap(): Map<K, V>
interface Sequence<T> : Iterable<T>
interface Collection<T> : Iterable<T> { val size: Int; fun isEmpty(): Boolean; fun contains(element: T): Boolean }
interface MutableCollection<T> : Collection<T> {
    fun add(element: T): Boolean
    fun removeIf(test: (T) -> Boolean): Boolean
    fun removeAll(test: (T) -> Boolean): Boolean
}
interface List<T> : Collection<T> {
    fun get(index: Int): T
    fun getOrNull(index: Int): T
    fun getOrElse(index: Int, other: (Int) -> T): T
    fun subList(from: Int, to: Int): List<T>
    fun listIterator(): ListIterator<T>
}
interface MutableList<T> : List<T>, MutableCollection<T> {
    fun removeAt(index: Int): T
    fun removeFirst(): T
    fun removeLast(): T
    fun sortBy(key: (T) -> Any)
}
interface Set<T> : Collection<T>
interface MutableSet<T> : Set<T>, MutableCollection<T>
private class Array<T>(size: Int, make: (Int) -> T) : List<T> { fun asList(): List<T> }
private class IntRange : Iterable<Int>
open class ArrayList<T>(elements: Collection<T> = emptyList()) : MutableList<T>
open class HashSet<T>(elements: Collection<T> = emptyList()) : MutableSet<T>
open class LinkedHashSet<T>(elements: Collection<T> = emptyList()) : HashSet<T>
interface Queue<T> : MutableCollection<T> { fun peek(): T; fun poll(): T }
interface Deque<T> : Queue<T> { fun pop(): T; fun removeFirst(): T; fun removeLast(): T }
open class ArrayDeque<T> : MutableList<T>, Deque<T>
open class LinkedList<T> : MutableList<T>, Deque<T>
open class Stack<T> : MutableList<T> { fun peek(): T; fun pop(): T }

interface Map<K, V> {
    class Entry<K, V>(val key: K, val value: V)
    val keys: Set<K>
    val values: Collection<V>
    val entries: Set<Entry<K, V>>
    fun iterator(): Iterator<Entry<K, V>>
    fun get(key: K): V
    fun getValue(key: K): V
    fun getOrDefault(key: K, other: V): V
    fun getOrElse(key: K, other: () -> V): V
    fun forEach(action: (Entry<K, V>) -> Unit)
    fun forEach(action: (K, V) -> Unit)
    fun any(test: (Entry<K, V>) -> Boolean): Boolean
    fun all(test: (Entry<K, V>) -> Boolean): Boolean
    fun filter(test: (Entry<K, V>) -> Boolean): Map<K, V>
    fun filterKeys(test: (K) -> Boolean): Map<K, V>
    fun filterValues(test: (V) -> Boolean): Map<K, V>
    fun toMap(): Map<K, V>
    fun toMutableMap(): MutableMap<K, V>
    fun toList(): List<Pair<K, V>>
    fun <R> map(transform: (Entry<K, V>) -> R): List<R>
    fun <R> mapNotNull(transform: (Entry<K, V>) -> R): List<R>
    fun <R> flatMap(transform: (Entry<K, V>) -> Iterable<R>): List<R>
    fun <R> mapKeys(transform: (Entry<K, V>) -> R): Map<R, V>
    fun <R> mapValues(transform: (Entry<K, V>) -> R): Map<K, R>
}
interface MutableMap<K, V> : Map<K, V> {
    fun put(key: K, value: V): V
    fun remove(key: K): V
    fun getOrPut(key: K, make: () -> V): V
    fun computeIfAbsent(key: K, make: (K) -> V): V
}
open class HashMap<K, V> : MutableMap<K, V>
open class LinkedHashMap<K, V> : HashMap<K, V>
open class TreeMap<K, V> : MutableMap<K, V>
open class ConcurrentHashMap<K, V> : MutableMap<K, V>

fun <T> emptyList(): List<T>
fun <T> emptySet(): Set<T>
fun <T> emptyArray(): Array<T>
fun <K, V> emptyMap(): Map<K, V>
fun <T> listOf(vararg elements: T): List<T>
fun <T> listOfNotNull(vararg elements: T): List<T>
fun <T> mutableListOf(vararg elements: T): MutableList<T>
fun <T> arrayListOf(vararg elements: T): ArrayList<T>
fun <T> setOf(vararg elements: T): Set<T>
fun <T> mutableSetOf(vararg elements: T): MutableSet<T>
fun <T> hashSetOf(vararg elements: T): HashSet<T>
fun <T> linkedSetOf(vararg elements: T): LinkedHashSet<T>
fun <T> arrayOf(vararg elements: T): Array<T>
fun <T> arrayOfNulls(size: Int): Array<T>
fun <T> sequenceOf(vararg elements: T): Sequence<T>
fun <T> generateSequence(first: T, next: (T) -> T): Sequence<T>
fun <K, V> mapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg pairs: Pair<K, V>): MutableMap<K, V>
fun <K, V> hashMapOf(vararg pairs: Pair<K, V>): HashMap<K, V>
fun <K, V> linkedMapOf(vararg pairs: Pair<K, V>): LinkedHashMap<K, V>
fun <T> buildList(build: MutableList<T>.() -> Unit): List<T>
fun <K, V> buildMap(build: MutableMap<K, V>.() -> Unit): Map<K, V>
fun buildString(build: StringBuilder.() -> Unit): String
fun <T> compareBy(vararg keys: (T) -> Any): Comparator<T>

// Coroutines.
interface Deferred<T> { fun await(): T }
interface Flow<T> : Iterable<T> { fun collect(action: (T) -> Unit) }
interface StateFlow<T> : Flow<T> { val value: T }
class MutableStateFlow<T>(first: T) : StateFlow<T> { fun update(change: (T) -> T); fun asStateFlow(): StateFlow<T> }
fun <T> flowOf(vararg elements: T): Flow<T>
fun <T> runBlocking(context: Any = Unit, block: CoroutineScope.() -> T): T
fun <T> withContext(context: Any, block: CoroutineScope.() -> T): T
fun <T> coroutineScope(block: CoroutineScope.() -> T): T
fun <T> CoroutineScope.async(context: Any = Unit, block: CoroutineScope.() -> T): Deferred<T>
