package unpack

import "io"

// budget is how much more may come out of one input, over all its levels.
type budget struct {
	bytes   int64
	members int
}

func newBudget(size int64) *budget {
	return &budget{bytes: freeSize + maxRatio*size, members: MaxMembers}
}

// metered charges what open gives to the budget. Reading the same bytes again is free.
func (b *budget) metered(open opener) opener {
	paid := new(int64)
	return func() (io.ReadCloser, error) {
		content, err := open()
		if err != nil {
			return nil, err
		}
		return &meter{ReadCloser: content, budget: b, paid: paid}, nil
	}
}

// meter also repeats its first error, which a read of the head would otherwise swallow.
type meter struct {
	io.ReadCloser
	budget *budget
	offset int64
	paid   *int64
	err    error
}

func (m *meter) Read(p []byte) (n int, err error) {
	if m.err == nil && m.offset >= *m.paid && m.budget.bytes < 0 {
		m.err = errTooLarge
	}
	if m.err == nil {
		n, m.err = m.ReadCloser.Read(p)
	}
	if m.offset += int64(n); m.offset > *m.paid {
		m.budget.bytes, *m.paid = m.budget.bytes-(m.offset-*m.paid), m.offset
	}
	return n, m.err
}
