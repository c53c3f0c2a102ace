// A model of what in Go and its library passes a program's own types along, and of the interfaces that programs
// implement most. A name here stands for that name in any package of a library.

type __Slice[T any] struct{}
func (s __Slice[T]) __index(at int) T
func (s __Slice[T]) __element() (int, T)

type __Map[K any, V any] struct{}
func (m __Map[K, V]) __index(key K) V
func (m __Map[K, V]) __element() (K, V)

type __Channel[T any] struct{}
func (c __Channel[T]) __unwrapped() T
func (c __Channel[T]) __element() (T, T)

type __Type[T any] struct{}
type string struct{}
type any = interface{}
type error interface{ Error() string }

func append[S any](list S, more ...any) S
func make[T any](made __Type[T], sizes ...int) T
func new[T any](made __Type[T]) T
func min[T any](first T, more ...T) T
func max[T any](first T, more ...T) T

type Seq[V any] func(yield func(V) bool)
type Seq2[K any, V any] func(yield func(K, V) bool)
func Clone[S any](list S) S
func Compact[S any](list S) S
func Concat[S any](lists ...S) S
func DeleteFunc[S any](list S, test any) S
func Backward[T any](list []T) Seq2[int, T]
func Collect[T any](values Seq[T]) []T
func SortedFunc[T any](values Seq[T], compare any) []T
func OnceValue[T any](work func() T) func() T
func OnceValues[T any, U any](work func() (T, U)) func() (T, U)

type Pointer[T any] struct{}
func (p Pointer[T]) Load() T
func (p Pointer[T]) Swap(next T) T

type Reader interface{ Read(bytes []byte) (int, error) }
type Writer interface{ Write(bytes []byte) (int, error) }
type Closer interface{ Close() error }
type Seeker interface{ Seek(offset int64, whence int) (int64, error) }
type ReaderAt interface{ ReadAt(bytes []byte, offset int64) (int, error) }
type WriterAt interface{ WriteAt(bytes []byte, offset int64) (int, error) }
type ReaderFrom interface{ ReadFrom(source Reader) (int64, error) }
type WriterTo interface{ WriteTo(sink Writer) (int64, error) }
type StringWriter interface{ WriteString(text string) (int, error) }
type ReadWriter interface{ Reader; Writer }
type ReadCloser interface{ Reader; Closer }
type WriteCloser interface{ Writer; Closer }
type ReadSeeker interface{ Reader; Seeker }
type ReadSeekCloser interface{ Reader; Seeker; Closer }
type ReadWriteCloser interface{ Reader; Writer; Closer }
type Stringer interface{ String() string }
type Locker interface{ Lock(); Unlock() }
type Handler interface{ ServeHTTP(response ResponseWriter, request *Request) }
type RoundTripper interface{ RoundTrip(request *Request) (*Response, error) }
type Marshaler interface{ MarshalJSON() ([]byte, error) }
type Unmarshaler interface{ UnmarshalJSON(bytes []byte) error }
type TextMarshaler interface{ MarshalText() ([]byte, error) }
type TextUnmarshaler interface{ UnmarshalText(bytes []byte) error }
type Interface interface{ Len() int; Less(i, j int) bool; Swap(i, j int) }
