/** The built-in types through which a project's own values flow. Members left out are simply external. */
export const PRELUDE = `
trait Send {} trait Sync {} trait Sized {} trait Unpin {} trait Copy {} trait Clone {} trait Debug {} trait Display {}
trait Eq {} trait PartialEq {} trait Ord {} trait PartialOrd {} trait Hash {} trait Drop {} trait Default {} trait From {}
trait TryFrom {} trait Deref {} trait DerefMut {}
trait Into<T> { fn into(self) -> T; }
trait AsRef<T> { fn as_ref(self) -> T; }
enum Option<T> { Some(T), None }
use Option::{Some, None};
impl<T> Option<T> {
  fn unwrap(self) -> T {} fn expect(self) -> T {} fn unwrap_or(self) -> T {} fn unwrap_or_else(self) -> T {}
  fn unwrap_or_default(self) -> T {} fn get_or_insert_with(self) -> T {} fn as_ref(self) -> Self {} fn as_mut(self) -> Self {}
  fn as_deref(self) -> Self {} fn take(self) -> Self {} fn cloned(self) -> Self {} fn copied(self) -> Self {}
  fn clone(self) -> Self {} fn or(self) -> Self {} fn or_else(self) -> Self {} fn filter(self, test: fn(T)) -> Self {}
  fn map<U>(self, change: fn(T) -> U) -> Option<U> {} fn and_then<U>(self, next: fn(T) -> U) -> U {}
  fn map_or<U>(self, other: U, change: fn(T) -> U) -> U {} fn is_some_and(self, test: fn(T)) -> bool {}
  fn ok_or(self) -> Result<T> {} fn ok_or_else(self) -> Result<T> {} fn context(self) -> Result<T> {}
  fn iter(self) -> Iterator<T> {} fn into_iter(self) -> Iterator<T> {}
}
enum Result<T, E = std::error::Error> { Ok(T), Err(E) }
use Result::{Ok, Err};
impl<T, E> Result<T, E> {
  fn unwrap(self) -> T {} fn expect(self) -> T {} fn unwrap_or(self) -> T {} fn unwrap_or_else(self, other: fn(E)) -> T {}
  fn unwrap_or_default(self) -> T {} fn unwrap_err(self) -> E {} fn expect_err(self) -> E {} fn as_ref(self) -> Self {}
  fn ok(self) -> Option<T> {} fn err(self) -> Option<E> {} fn context(self) -> Self {} fn with_context(self) -> Self {}
  fn map<U>(self, change: fn(T) -> U) -> Result<U, E> {} fn map_err<F>(self, change: fn(E) -> F) -> Result<T, F> {}
  fn and_then<U>(self, next: fn(T) -> U) -> U {}
}
struct Iterator<T>;
impl<T> Iterator<T> {
  fn into_iter(self) -> Self {} fn next(self) -> Option<T> {} fn last(self) -> Option<T> {} fn nth(self) -> Option<T> {}
  fn peek(self) -> Option<T> {} fn rev(self) -> Self {} fn cloned(self) -> Self {} fn copied(self) -> Self {}
  fn skip(self) -> Self {} fn take(self) -> Self {} fn chain(self) -> Self {} fn peekable(self) -> Self {}
  fn filter(self, test: fn(T)) -> Self {} fn take_while(self, test: fn(T)) -> Self {} fn for_each(self, action: fn(T)) {}
  fn find(self, test: fn(T)) -> Option<T> {} fn position(self, test: fn(T)) -> Option<usize> {}
  fn any(self, test: fn(T)) -> bool {} fn all(self, test: fn(T)) -> bool {} fn enumerate(self) -> Iterator<(usize, T)> {}
  fn map<U>(self, change: fn(T) -> U) -> Iterator<U> {} fn filter_map<U>(self, change: fn(T) -> Option<U>) -> Iterator<U> {}
  fn flat_map<U>(self, change: fn(T) -> Iterator<U>) -> Iterator<U> {} fn find_map<U>(self, change: fn(T) -> U) -> U {}
  fn zip<U>(self, other: Iterator<U>) -> Iterator<(T, U)> {} fn fold<U>(self, start: U, step: fn(U, T)) -> U {}
  fn max_by_key(self, key: fn(T)) -> Option<T> {} fn min_by_key(self, key: fn(T)) -> Option<T> {} fn collect(self) -> Vec<T> {}
}
struct Vec<T>;
impl<T> Vec<T> {
  fn index(self) -> T {} fn remove(self) -> T {} fn get(self) -> Option<T> {} fn get_mut(self) -> Option<T> {}
  fn first(self) -> Option<T> {} fn last(self) -> Option<T> {} fn last_mut(self) -> Option<T> {} fn pop(self) -> Option<T> {}
  fn pop_front(self) -> Option<T> {} fn iter(self) -> Iterator<T> {} fn iter_mut(self) -> Iterator<T> {}
  fn into_iter(self) -> Iterator<T> {} fn drain(self) -> Iterator<T> {} fn clone(self) -> Self {} fn to_vec(self) -> Self {}
  fn as_slice(self) -> Self {} fn retain(self, test: fn(T)) {} fn sort_by(self, order: fn(T, T)) {} fn sort_by_key(self, key: fn(T)) {}
}
struct HashMap<K, V>;
impl<K, V> HashMap<K, V> {
  fn index(self) -> V {} fn get(self) -> Option<V> {} fn get_mut(self) -> Option<V> {} fn remove(self) -> Option<V> {}
  fn keys(self) -> Iterator<K> {} fn values(self) -> Iterator<V> {} fn values_mut(self) -> Iterator<V> {}
  fn iter(self) -> Iterator<(K, V)> {} fn iter_mut(self) -> Iterator<(K, V)> {} fn into_iter(self) -> Iterator<(K, V)> {}
  fn entry(self) -> Slot<V> {}
}
struct Slot<V>;
impl<V> Slot<V> { fn or_default(self) -> V {} fn or_insert(self) -> V {} fn or_insert_with(self) -> V {} }
struct Box<T>;
impl<T> Box<T> {
  fn new<U>(value: U) -> Box<U> {} fn deref(self) -> T {} fn as_ref(self) -> T {} fn as_mut(self) -> T {} fn clone(self) -> Self {}
}
struct Mutex<T>;
impl<T> Mutex<T> {
  fn new<U>(value: U) -> Mutex<U> {} fn lock(self) -> Result<T> {} fn read(self) -> Result<T> {} fn write(self) -> Result<T> {}
  fn borrow(self) -> T {} fn borrow_mut(self) -> T {}
}
use self::{Box as Rc, Box as Arc, Box as Pin, Box as Cow, Box as LazyLock, Box as MutexGuard, Box as Ref, Box as RefMut};
use self::{Mutex as RwLock, Mutex as RefCell, HashMap as BTreeMap, Vec as VecDeque, Vec as HashSet, Vec as BTreeSet};
use self::Iterator as IntoIterator;
`;
