package brine

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A lifetime guards memory of the library's. Every use lies between enter and leave, and the memory is freed once
// the lifetime is closed and the last use has left. Nothing blocks, so a use may itself call Close.
type lifetime struct {
	state   atomic.Int64 // closedBit, plus the number of uses
	owned   *resources
	causes  *causes // of the readers that the memory may call
	builder builder // of the hook that the memory is lent to
}

const closedBit = 1 << 62

// newLifetime gives one that the garbage collector ends if nothing else does.
func newLifetime() *lifetime {
	life := &lifetime{owned: &resources{frees: map[int]func(){}}, causes: new(causes)}
	runtime.AddCleanup(life, (*resources).freeAll, life.owned)
	return life
}

func (l *lifetime) enter() error {
	for l != nil {
		state := l.state.Load()
		if state&closedBit != 0 {
			break
		}
		if l.state.CompareAndSwap(state, state+1) {
			return nil
		}
	}
	return fail(ErrClosed, "the document or checkpoint is closed, or the hook that was given this has returned")
}

func (l *lifetime) leave() {
	if l.state.Add(-1) == closedBit {
		l.owned.freeAll()
	}
}

func (l *lifetime) close() {
	if l != nil && l.state.Or(closedBit) == 0 {
		l.owned.freeAll()
	}
}

// closeAndWait is for memory that is only lent, and goes away whether or not another goroutine is using it.
func (l *lifetime) closeAndWait() {
	for l.close(); l.state.Load() != closedBit; {
		runtime.Gosched()
	}
}

// use runs a function of the library on the guarded memory.
func (l *lifetime) use(run func(errorSlot) status) error {
	if err := l.enter(); err != nil {
		return err
	}
	defer l.leave()
	return l.causes.explain(check(run))
}

// resources is what a lifetime frees. It is apart from it so that cleanups can refer to it.
type resources struct {
	mutex sync.Mutex
	frees map[int]func()
	count int
}

func (r *resources) add(free func()) int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.count++
	r.frees[r.count] = free
	return r.count
}

func (r *resources) free(id int) {
	r.mutex.Lock()
	free := r.frees[id]
	delete(r.frees, id)
	r.mutex.Unlock()
	if free != nil {
		free()
	}
}

func (r *resources) freeAll() {
	if r == nil {
		return
	}
	r.mutex.Lock()
	frees := r.frees
	r.frees = nil
	r.mutex.Unlock()
	for _, free := range frees {
		free()
	}
}

// A share is one object within a lifetime. It is freed with that, or earlier if it becomes unreachable.
type share struct{ life *lifetime }

// share must be called while the lifetime is entered.
func (l *lifetime) share(free func()) *share {
	s := &share{l}
	runtime.AddCleanup(s, l.owned.free, l.owned.add(free))
	return s
}

// hold runs a function while the object cannot be freed.
func (s *share) hold(run func() error) error {
	if s == nil {
		return fail(ErrInvalidArgument, "a zero Tensor or StateDict cannot be used")
	}
	if err := s.life.enter(); err != nil {
		return err
	}
	defer runtime.KeepAlive(s)
	defer s.life.leave()
	return s.life.causes.explain(run())
}

func (s *share) use(run func(errorSlot) status) error {
	return s.hold(func() error { return check(run) })
}
