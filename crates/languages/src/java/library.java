// A model of what in Java's library passes a program's own types along, or decides between overloads.
// A name here stands for that name in any package of a library. `private` marks a class that has no subclasses.

private class boolean {} private class char {} private class byte {} private class short {} private class int {}
private class long {} private class float {} private class double {} private class void {}
private class __Lambda {}
private class __Array<T> implements Serializable { int length; T __element(); T[] clone(); }

class Object {
    Class<Object> getClass(); String toString(); int hashCode(); boolean equals(Object other); Object clone();
    void notify(); void notifyAll(); void wait(); void finalize();
}
interface Serializable {}
interface Comparable<T> { int compareTo(T other); }
interface CharSequence { int length(); char charAt(int at); }
class Number implements Serializable { int intValue(); long longValue(); double doubleValue(); float floatValue(); short shortValue(); }
private class Boolean implements Serializable, Comparable<Boolean> { static Class<Boolean> TYPE; static Boolean TRUE, FALSE; static Boolean valueOf(Object value); boolean booleanValue(); }
private class Character implements Serializable, Comparable<Character> { static Class<Character> TYPE; static Character valueOf(char value); char charValue(); }
private class Byte extends Number implements Comparable<Byte> { static Class<Byte> TYPE; static Byte valueOf(Object value); }
private class Short extends Number implements Comparable<Short> { static Class<Short> TYPE; static Short valueOf(Object value); }
private class Float extends Number implements Comparable<Float> { static Class<Float> TYPE; static Float valueOf(Object value); }
private class Integer extends Number implements Comparable<Integer> { static Class<Integer> TYPE; static int MIN_VALUE, MAX_VALUE; static Integer valueOf(Object value); static int parseInt(String text); }
private class Long extends Number implements Comparable<Long> { static Class<Long> TYPE; static long MIN_VALUE, MAX_VALUE; static Long valueOf(Object value); static long parseLong(String text); }
private class Double extends Number implements Comparable<Double> { static Class<Double> TYPE; static double NaN; static Double valueOf(Object value); static double parseDouble(String text); }
private class BigInteger extends Number { static BigInteger ZERO, ONE, TEN; static BigInteger valueOf(long value); }
private class BigDecimal extends Number { static BigDecimal ZERO, ONE, TEN; static BigDecimal valueOf(Object value); }
private class String implements CharSequence, Serializable, Comparable<String> {
    static String format(Object... parts); static String valueOf(Object... value); static String join(Object... parts);
    String substring(int... range); String trim(); String toLowerCase(Object... locale); String toUpperCase(Object... locale);
    String replace(Object old, Object with); String replaceAll(String old, String with); String concat(String more);
    String[] split(Object... around); byte[] getBytes(Object... encoding); char[] toCharArray();
    int indexOf(Object... part); boolean isEmpty(); boolean startsWith(Object... part);
}
private class StringBuilder implements CharSequence { StringBuilder append(Object... part); }
class Enum<E> implements Comparable<E>, Serializable { static E[] values(); static E valueOf(String name); String name(); int ordinal(); }
class Throwable implements Serializable { String getMessage(); Throwable getCause(); }
class Exception extends Throwable {} class Error extends Throwable {} class RuntimeException extends Exception {}
class IOException extends Exception {} class IllegalArgumentException extends RuntimeException {}
class IllegalStateException extends RuntimeException {} class UnsupportedOperationException extends RuntimeException {}
interface Type {}
private class Class<T> implements Type, Serializable {
    T cast(Object value); T newInstance(); T[] getEnumConstants(); String getName(); String getSimpleName();
    Class<Object> getSuperclass(); Class<Object> getComponentType(); <A> A getAnnotation(Class<A> annotation);
}
class InputStream {} class OutputStream {} class Reader {} class Writer {} class File {} private class URL {}
class ByteArrayInputStream extends InputStream {} class StringReader extends Reader {} class StringWriter extends Writer {}
class ByteArrayOutputStream extends OutputStream { byte[] toByteArray(); }

interface Runnable { void run(); }
interface Callable<V> { V call(); }
interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T value); }
interface BiConsumer<T, U> { void accept(T first, U second); }
interface Predicate<T> { boolean test(T value); default Predicate<T> and(Predicate<T> other) {} default Predicate<T> or(Predicate<T> other) {} }
interface BiPredicate<T, U> { boolean test(T first, U second); }
interface Function<T, R> { R apply(T value); static <V> Function<V, V> identity() {} default <V> Function<T, V> andThen(Function<R, V> next) {} }
interface BiFunction<T, U, R> { R apply(T first, U second); }
interface UnaryOperator<T> extends Function<T, T> {}
interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface IntFunction<R> { R apply(int value); }
interface ToIntFunction<T> { int applyAsInt(T value); }
interface ToLongFunction<T> { long applyAsLong(T value); }
interface ToDoubleFunction<T> { double applyAsDouble(T value); }
interface Comparator<T> {
    int compare(T left, T right);
    static <V, K> Comparator<V> comparing(Function<V, K> key, Object... order) {}
    static <V> Comparator<V> comparingInt(ToIntFunction<V> key) {} static <V> Comparator<V> comparingLong(ToLongFunction<V> key) {}
    default <K> Comparator<T> thenComparing(Function<T, K> key) {} default Comparator<T> reversed() {}
}

interface Iterator<E> { E next(); boolean hasNext(); }
interface ListIterator<E> extends Iterator<E> { E previous(); }
interface Enumeration<E> { E nextElement(); boolean hasMoreElements(); }
interface Iterable<E> { Iterator<E> iterator(); default void forEach(Consumer<E> action) {} default E __element() {} }
interface Collection<E> extends Iterable<E> {
    int size(); boolean isEmpty(); boolean contains(Object value); boolean add(E element); boolean removeIf(Predicate<E> test);
    Stream<E> stream(); Stream<E> parallelStream(); Object[] toArray(); <T> T[] toArray(T[] into);
}
interface List<E> extends Collection<E> {
    E get(int at); E set(int at, E element); E remove(int at); E getFirst(); E getLast(); List<E> subList(int from, int to);
    ListIterator<E> listIterator(int... at); void sort(Comparator<E> order); void replaceAll(UnaryOperator<E> change);
    static <T> List<T> of(T... elements) {} static <T> List<T> copyOf(Collection<T> elements) {}
}
interface Set<E> extends Collection<E> { static <T> Set<T> of(T... elements) {} static <T> Set<T> copyOf(Collection<T> elements) {} }
interface SortedSet<E> extends Set<E> { E first(); E last(); }
interface NavigableSet<E> extends SortedSet<E> { E floor(E near); E ceiling(E near); E pollFirst(); E pollLast(); }
interface Queue<E> extends Collection<E> { E poll(Object... wait); E peek(); E remove(); E element(); }
interface BlockingQueue<E> extends Queue<E> { E take(); }
interface Deque<E> extends Queue<E> {
    E pop(); E getFirst(); E getLast(); E peekFirst(); E peekLast(); E pollFirst(); E pollLast(); E removeFirst(); E removeLast();
}
class AbstractCollection<E> implements Collection<E> {} class AbstractList<E> implements List<E> {} class AbstractSet<E> implements Set<E> {}
class ArrayList<E> implements List<E> { ArrayList(Collection<E>... from) {} }
class LinkedList<E> implements List<E>, Deque<E> { LinkedList(Collection<E>... from) {} }
class CopyOnWriteArrayList<E> implements List<E> {} class Vector<E> implements List<E> { E elementAt(int at); }
class Stack<E> extends Vector<E> { E pop(); E peek(); }
class ArrayDeque<E> implements Deque<E> {} class PriorityQueue<E> implements Queue<E> {}
class ConcurrentLinkedQueue<E> implements Queue<E> {} class LinkedBlockingQueue<E> implements BlockingQueue<E> {}
class HashSet<E> implements Set<E> { HashSet(Collection<E>... from) {} }
class LinkedHashSet<E> extends HashSet<E> {} class TreeSet<E> implements NavigableSet<E> {} class EnumSet<E> implements Set<E> {}

interface Entry<K, V> { K getKey(); V getValue(); }
interface Map<K, V> {
    int size(); V get(Object key); V put(K key, V value); V remove(Object key); V getOrDefault(Object key, V otherwise);
    V putIfAbsent(K key, V value); V computeIfAbsent(K key, Function<K, V> make); V compute(K key, BiFunction<K, V, V> change);
    V computeIfPresent(K key, BiFunction<K, V, V> change); V merge(K key, V value, BiFunction<V, V, V> join);
    Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet(); void forEach(BiConsumer<K, V> action);
    static <A, B> Map<A, B> of(A key, B value, Object... more) {}
}
interface SortedMap<K, V> extends Map<K, V> { K firstKey(); K lastKey(); }
interface NavigableMap<K, V> extends SortedMap<K, V> {
    Entry<K, V> firstEntry(); Entry<K, V> lastEntry(); Entry<K, V> floorEntry(K near); Entry<K, V> ceilingEntry(K near);
    Entry<K, V> lowerEntry(K near); Entry<K, V> higherEntry(K near);
}
interface ConcurrentMap<K, V> extends Map<K, V> {}
class AbstractMap<K, V> implements Map<K, V> {} class HashMap<K, V> implements Map<K, V> {} class LinkedHashMap<K, V> extends HashMap<K, V> {}
class TreeMap<K, V> implements NavigableMap<K, V> {} class ConcurrentHashMap<K, V> implements ConcurrentMap<K, V> {}
class EnumMap<K, V> implements Map<K, V> {} class IdentityHashMap<K, V> implements Map<K, V> {}
class WeakHashMap<K, V> implements Map<K, V> {} class Hashtable<K, V> implements Map<K, V> {}

private class Optional<T> {
    static <V> Optional<V> of(V value); static <V> Optional<V> ofNullable(V value); static <V> Optional<V> empty();
    T get(); T orElse(T other); T orElseGet(Supplier<T> other); T orElseThrow(Object... error); Stream<T> stream();
    Optional<T> filter(Predicate<T> test); <R> Optional<R> map(Function<T, R> change); <R> Optional<R> flatMap(Function<T, Optional<R>> change);
    void ifPresent(Consumer<T> action); void ifPresentOrElse(Consumer<T> action, Runnable otherwise);
}
interface Stream<T> {
    static <V> Stream<V> of(V... elements) {} static <V> Stream<V> concat(Stream<V> first, Stream<V> second) {}
    Stream<T> filter(Predicate<T> test); Stream<T> peek(Consumer<T> action); Stream<T> sorted(Comparator<T>... order);
    Stream<T> distinct(); Stream<T> limit(long count); Stream<T> skip(long count); Stream<T> parallel();
    <R> Stream<R> map(Function<T, R> change); <R> Stream<R> flatMap(Function<T, Stream<R>> change);
    IntStream mapToInt(ToIntFunction<T> change); LongStream mapToLong(ToLongFunction<T> change); DoubleStream mapToDouble(ToDoubleFunction<T> change);
    void forEach(Consumer<T> action); void forEachOrdered(Consumer<T> action);
    boolean anyMatch(Predicate<T> test); boolean allMatch(Predicate<T> test); boolean noneMatch(Predicate<T> test);
    Optional<T> findFirst(); Optional<T> findAny(); Optional<T> min(Comparator<T> order); Optional<T> max(Comparator<T> order);
    Optional<T> reduce(BinaryOperator<T> join); T reduce(T first, BinaryOperator<T> join);
    List<T> toList(); T[] toArray(Object... make); Iterator<T> iterator(); <A, R> R collect(Collector<T, A, R> collector);
}
interface Collector<T, A, R> {}
class Collectors {
    static <T> Collector<T, Object, List<T>> toList(); static <T> Collector<T, Object, Set<T>> toSet();
    static <T> Collector<T, Object, String> joining(Object... parts);
    static <T, K, V> Collector<T, Object, Map<K, V>> toMap(Function<T, K> key, Function<T, V> value, Object... more);
    static <T, K> Collector<T, Object, Map<K, List<T>>> groupingBy(Function<T, K> key);
}
class Objects { static <T> T requireNonNull(T value, Object... message); static <T> T requireNonNullElse(T value, T other); }
class Preconditions { static <T> T checkNotNull(T value, Object... message); }
class Arrays {
    static <T> List<T> asList(T[] elements); static <T> List<T> asList(T... elements); static <T> Stream<T> stream(T[] elements);
    static <T> T[] copyOf(T[] elements, int length); static <T> void sort(T[] elements, Comparator<T> order);
}
class Collections {
    static <T> List<T> emptyList(); static <T> Set<T> emptySet(); static <K, V> Map<K, V> emptyMap();
    static <T> List<T> singletonList(T element); static <T> Set<T> singleton(T element);
    static <T> List<T> unmodifiableList(List<T> all); static <T> Set<T> unmodifiableSet(Set<T> all);
    static <K, V> Map<K, V> unmodifiableMap(Map<K, V> all); static <T> void sort(List<T> all, Comparator<T> order);
}

class Reference<T> { T get(); } class WeakReference<T> extends Reference<T> {} class SoftReference<T> extends Reference<T> {}
class ThreadLocal<T> { T get(); } class AtomicReference<T> { T get(); T getAndSet(T next); }
class AtomicReferenceArray<T> { T get(int at); }
interface Future<T> { T get(Object... wait); }
class CompletableFuture<T> implements Future<T> {
    static <V> CompletableFuture<V> supplyAsync(Supplier<V> work, Object... executor); static <V> CompletableFuture<V> completedFuture(V value);
    T join(); <R> CompletableFuture<R> thenApply(Function<T, R> change); CompletableFuture<Object> thenAccept(Consumer<T> action);
    <R> CompletableFuture<R> thenCompose(Function<T, CompletableFuture<R>> next); CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> action);
}
