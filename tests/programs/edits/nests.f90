! Loops for every kind of edit, in free form.
program nests
  implicit none
  integer, parameter :: n = 37, m = 53
  real(8) :: a(n, m), b(m, n), x(n), total, tally(4)
  real :: v(n)
  integer :: i
  a = reshape([(1 + sin(dble(i)), i = 1, n * m)], [n, m])
  call kernels(0.3d0)
  print '(es25.17)', sum(a(3, :)), sum(b(:, 5)), sum(x(::2)), total, tally, dble(sum(v))
contains
  subroutine kernels(h)
    real(8), intent(in) :: h
    real(8) :: s, t, list(n + 1)
    real(8), allocatable :: row(:)
    integer :: i, j, kept
    rows: do i = 2, n
      do j = 1, m ! edit: interchange reciprocal
        a(i, j) = a(i - 1, j) / (2 + h) + &
          a(i, j)
      end do
    end do rows
    !$omp parallel do
    do j = 1, m
      do i = 1, n ! edit: tile schedule
        b(j, i) = a(i, j)
      end do
    end do
    !$omp end parallel do
    do i = 1, n
      s = 0
      do j = 1, m ! edit: interchange simd-reduction parallelize cheaper-math
        t = a(i, j)**1.5d0
        s = s + t
      end do
      x(i) = s / m
    end do
    do i = 1, n
      do j = 1, m ! edit: simd-reduction
        x(i) = x(i) + b(j, i)
      end do
    end do
    do i = 1, n ! edit: single-precision no-alias
      v(i) = 0.1d0 * i + h
    end do
    total = 0
    tally = 0
    !$omp parallel do &
    !$omp& shared(total)
    do i = 1, n ! edit: private-copies schedule
      !$omp critical
      total = total + i
      !$omp end critical
      !$omp atomic
      tally(mod(i, 4) + 1) = tally(mod(i, 4) + 1) + i
    end do
    kept = 0
    do i = 1, n ! edit: select
      if (a(i, 2) > 1) then
        kept = kept + 1
        list(kept) = h * a(i, 3)
      end if
    end do
    total = total + sum(list(:kept)) + list(1)
    do i = 1, n ! edit: reuse-memory
      allocate(row(m))
      row = a(i, :)
      total = total + row(i)
      deallocate(row)
    end do
    do while (kept > 1) ! edit: reuse-memory
      allocate(row(m))
      row = a(kept, :)
      total = total + row(2)
      kept = kept - 1
      deallocate(row)
    end do
  end subroutine
end program
