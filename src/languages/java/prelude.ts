/** The built-in types through which a project's own values flow. Members left out are simply external. */
export const PRELUDE = `
interface Serializable {}
interface Cloneable {}
interface Function<T, R> { R apply(T value); }
interface BiFunction<T, U, R> { R apply(T first, U second); }
interface UnaryOperator<T> { T apply(T value); }
interface Consumer<T> { void accept(T value); }
interface BiConsumer<T, U> { void accept(T first, U second); }
interface Predicate<T> { boolean test(T value); }
interface Supplier<T> { T get(); }
interface Callable<T> { T call(); }
interface Comparator<T> { int compare(T first, T second); }
interface Iterator<T> { T next(); }
interface ListIterator<T> extends Iterator<T> { T previous(); }
interface Iterable<T> { Iterator<T> iterator(); void forEach(Consumer<T> action); }
interface array<T> extends Iterable<T> { T get(int index); array<T> clone(); }
interface Collection<T> extends Iterable<T> {
  int size(); Stream<T> stream(); Stream<T> parallelStream(); boolean removeIf(Predicate<T> test);
  T getFirst(); T getLast(); T removeFirst(); T removeLast(); T peek(); T poll(); T pop(); T take(); T first(); T last();
}
interface List<T> extends Collection<T> {
  T get(int index); T remove(int index); List<T> subList(int from, int to); ListIterator<T> listIterator();
  void sort(Comparator<T> order); <E> List<E> of(E... items); <E> List<E> copyOf(Iterable<E> items);
}
${["ArrayList", "LinkedList", "CopyOnWriteArrayList", "ImmutableList", "Stack", "Vector", "Set", "HashSet", "LinkedHashSet", "TreeSet", "SortedSet", "EnumSet", "ImmutableSet", "Queue", "Deque", "ArrayDeque", "PriorityQueue", "BlockingQueue"].map((name) => `class ${name}<T> extends List<T> { int size(); }`).join("\n")}
interface Map<K, V> {
  interface Entry<K, V> { K getKey(); V getValue(); }
  int size(); V get(Object key); V put(K key, V value); V remove(Object key); V putIfAbsent(K key, V value);
  V getOrDefault(Object key, V other); V computeIfAbsent(K key, Function<K, V> make); void forEach(BiConsumer<K, V> action);
  Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
}
${["HashMap", "LinkedHashMap", "TreeMap", "SortedMap", "NavigableMap", "EnumMap", "IdentityHashMap", "WeakHashMap", "ConcurrentMap", "ConcurrentHashMap", "ImmutableMap"].map((name) => `class ${name}<K, V> extends Map<K, V> { int size(); }`).join("\n")}
interface Stream<T> extends Iterable<T> {
  <R> Stream<R> map(Function<T, R> change); <R> Stream<R> flatMap(Function<T, Stream<R>> change);
  Stream<T> filter(Predicate<T> test); Stream<T> peek(Consumer<T> action); Stream<T> sorted(Comparator<T>... order);
  Stream<T> distinct(); Stream<T> limit(long count); Stream<T> skip(long count); List<T> toList(); <R> R collect(Object how);
  boolean anyMatch(Predicate<T> test); boolean allMatch(Predicate<T> test); boolean noneMatch(Predicate<T> test);
  IntStream mapToInt(Function<T, Object> change); LongStream mapToLong(Function<T, Object> change);
  Optional<T> findFirst(); Optional<T> findAny(); Optional<T> min(Comparator<T> order); Optional<T> max(Comparator<T> order);
  <E> Stream<E> of(E... items);
}
interface Optional<T> {
  T get(); T orElse(T other); T orElseGet(Object other); T orElseThrow(Object... error); void ifPresent(Consumer<T> action);
  <R> Optional<R> map(Function<T, R> change); <R> Optional<R> flatMap(Function<T, Optional<R>> change);
  Optional<T> filter(Predicate<T> test); <E> Optional<E> of(E value); <E> Optional<E> ofNullable(E value);
}
${["ThreadLocal", "AtomicReference", "WeakReference", "SoftReference", "Future", "CompletableFuture"].map((name) => `class ${name}<T> { T get(Object... limit); T join(); }`).join("\n")}
class Enum<E> { E valueOf(String name); E[] values(); }
class Class<T> { T cast(Object value); T newInstance(); <A> A getAnnotation(Class<A> type); array<T> getEnumConstants(); }
class Arrays { <E> List<E> asList(E... items); <E> Stream<E> stream(E[] items); }
class Objects { <E> E requireNonNull(E value, Object... message); }
class Collections { <E> List<E> singletonList(E item); <E> E unmodifiableList(E items); <E> E unmodifiableMap(E items); }
class Mockito { <E> E mock(Class<E> type, Object... how); <E> E spy(E value); <E> E verify(E value, Object... how); }
`;
